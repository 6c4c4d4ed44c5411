"""Whether a real die is fair, judged so that it does no harm to look after every roll."""
