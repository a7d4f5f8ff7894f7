BEGIN TRANSACTION;
CREATE TABLE verdicts (key TEXT PRIMARY KEY, value TEXT);
INSERT INTO "verdicts" VALUES('1d53c059a406c0cf71496475a3a45032','{"verdict": {"queries": ["How do I open a gauge?"]}, "versions": ["gemini-3.8-flash-001"]}');
INSERT INTO "verdicts" VALUES('25e1be50e012072457542cb4d23fabbc','{"verdict": {"queries": ["How do I read a level?"]}, "versions": ["gemini-3.8-flash-001"]}');
INSERT INTO "verdicts" VALUES('fcc3733ffb4aaaa4c1ea969cdf3ef6f5','{"verdict": {"clear": true, "validSyntax": true, "reason": ""}, "versions": ["gemini-3.8-flash-001"]}');
INSERT INTO "verdicts" VALUES('66e6262332f085b856579d665306fd5b','{"verdict": {"clear": true, "validSyntax": true, "reason": ""}, "versions": ["gemini-3.8-flash-001"]}');
INSERT INTO "verdicts" VALUES('b2e721a9fe77a0079c2abb3945e39736','{"verdict": {"reason": "The snippets hold 2 of the question''s 2 words.", "status": "answered", "snippet": 1, "quote": "gauge = tidewatch.open(\"dover\")", "page": "", "score": 100.0}, "versions": ["gemini-3.8-flash-001"]}');
INSERT INTO "verdicts" VALUES('f9bfd0f8c6c8c9a674ad3950131e2261','{"verdict": {"reason": "The snippets hold 2 of the question''s 2 words.", "status": "answered", "snippet": 1, "quote": "Opens a gauge and reads its level.", "page": "", "score": 100.0}, "versions": ["gemini-3.8-flash-001"]}');
COMMIT;
