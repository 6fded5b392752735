"""What commands share: their client, their options and how they print."""
