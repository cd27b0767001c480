package config

import "time"

// Capture keeps a sample of an agent's requests, text included, to be made into cases.
type Capture struct {
	Rate      Probability   `yaml:"rate"`
	Retention time.Duration `yaml:"retention"`
}

func (c *Capture) setDefaults() { *c = Capture{Rate: 1, Retention: 7 * 24 * time.Hour} }
