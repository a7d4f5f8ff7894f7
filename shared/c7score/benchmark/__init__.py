"""What it costs to answer questions with Context7, against web search."""
