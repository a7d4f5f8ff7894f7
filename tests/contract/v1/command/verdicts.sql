BEGIN TRANSACTION;
CREATE TABLE verdicts (key TEXT PRIMARY KEY, value TEXT);
INSERT INTO "verdicts" VALUES('9a3c1ead53e97633a60766e0207e756d','{"verdict": {"clear": true, "validSyntax": true, "reason": ""}, "versions": ["gemini-3.8-flash-001"]}');
INSERT INTO "verdicts" VALUES('e5bd329a82aaad148fa12a3f2ce73095','{"verdict": {"clear": true, "validSyntax": true, "reason": ""}, "versions": ["gemini-3.8-flash-001"]}');
INSERT INTO "verdicts" VALUES('771cc1bf21c93cc21c8a6161d770dcbd','{"verdict": {"relevance": 100.0, "coverage": 100.0, "practicality": 100.0, "reason": "The snippets hold 2 of the question''s 2 words."}, "versions": ["gemini-3.8-flash-001"]}');
INSERT INTO "verdicts" VALUES('8bc4a980784a07dd4cefaefd7548e8d8','{"verdict": {"relevance": 100.0, "coverage": 100.0, "practicality": 100.0, "reason": "The snippets hold 2 of the question''s 2 words."}, "versions": ["gemini-3.8-flash-001"]}');
COMMIT;
