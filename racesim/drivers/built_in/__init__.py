"""The drivers that come with racesim, and the skills that they share. All are compiled."""
