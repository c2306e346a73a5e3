"""A car for an outside program that speaks the Simulated Car Racing protocol, as TORCS bots do."""
