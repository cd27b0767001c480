package config

func (c *Config) validateServing(*problems) {}
