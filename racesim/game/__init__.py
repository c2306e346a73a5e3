"""The game round a race, apart from its pictures: who races, settings, and a person's records."""
