package config

func (c *Config) validateIndex(*problems) {}
