"""Check TypeScript and JavaScript examples with the TypeScript compiler."""
