package nn

import "path/filepath"

// Description is what config.json says of a model.
type Description struct {
	// Labels are the classes in the order of the logits, or nil without a classifier.
	Labels []string
	// Window is the most tokens that a pass takes.
	Window int
	// Independent is set if each label is a yes or no of its own, and not one of a choice.
	Independent bool
}

// Inspect reads only the config.json in dir. For an architecture that Load
// would refuse, the error wraps ErrUnsupported.
func Inspect(dir string) (Description, error) {
	c, err := readConfig(filepath.Join(dir, "config.json"))
	if err != nil {
		return Description{}, err
	}
	labels := c.labels()
	return Description{labels, c.Positions, len(labels) == 1 || c.Problem == "multi_label_classification"}, nil
}
