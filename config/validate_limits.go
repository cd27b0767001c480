package config

func (c *Config) validateLimits(*problems) {}
