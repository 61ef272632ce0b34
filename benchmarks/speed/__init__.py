"""How fast Referee is, as ratios that are measured in one run."""
