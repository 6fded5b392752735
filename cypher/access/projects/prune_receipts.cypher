// Forgets the results of mutations that are over a day old, in every project.
MATCH (receipt:MimirReceipt) WHERE receipt.at < datetime() - duration('P1D')
WITH receipt LIMIT 10000
DELETE receipt
