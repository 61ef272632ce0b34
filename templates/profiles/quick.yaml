name: quick
description: The default checks and one round of the three lenses, without skeptics.
panel: cheapest
