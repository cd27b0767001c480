package config

// Allowance limits a key, an agent or a client address. What is zero is unlimited.
type Allowance struct {
	RequestsPerMinute int `yaml:"requests_per_minute"`
	Concurrent        int `yaml:"concurrent"`
	// MonthlyBudget is in the currency of the prices, for each calendar month in UTC.
	MonthlyBudget float64 `yaml:"monthly_budget"`
}

// Price is what one model costs.
type Price struct {
	Request          float64 `yaml:"request"`
	InputPerMillion  float64 `yaml:"input_per_million"`
	OutputPerMillion float64 `yaml:"output_per_million"`
}

// TLS names the server's certificate and key files.
type TLS struct {
	Cert string `yaml:"cert"`
	Key  string `yaml:"key"`
}

// Telemetry says where spans go, and how logs look.
type Telemetry struct {
	OTLPEndpoint string `yaml:"otlp_endpoint"`
	LogFormat    string `yaml:"log_format"`
	LogLevel     string `yaml:"log_level"`
}
