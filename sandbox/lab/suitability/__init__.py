"""Learning a suitability map: playing games for samples, fitting nets to them, and choosing among the nets by play."""
