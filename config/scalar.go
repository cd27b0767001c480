package config

import (
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

func decodeScalar(node *yaml.Node, into reflect.Value) error {
	if node.Kind != yaml.ScalarNode {
		return errors.New("must be a single value" + allowedValues(into.Type()))
	}
	text, err := expand(node.Value)
	if err != nil {
		return err
	}
	switch target := into.Addr().Interface().(type) {
	case *Secret:
		if *target = Secret(strings.TrimSpace(text)); *target == "" || node.ShortTag() == "!!null" {
			return fmt.Errorf("the secret %s is empty; give it a value, or remove the key", variable.FindString(node.Value))
		}
	case *time.Duration:
		if *target, err = time.ParseDuration(text); err != nil || *target <= 0 {
			return fmt.Errorf("%q is not a positive duration; write it with a unit, such as 20s or 500ms", text)
		}
	case *Probability:
		value, err := strconv.ParseFloat(text, 64)
		if *target = Probability(value); err != nil || !(value >= 0 && value <= 1) {
			return fmt.Errorf("%q is not a number from 0 to 1, such as 0.8", text)
		}
	case *float64:
		if *target, err = strconv.ParseFloat(text, 64); err != nil || !(*target >= 0) || math.IsInf(*target, 0) {
			return fmt.Errorf("%q is not a number of 0 or more", text)
		}
	case *int:
		if *target, err = strconv.Atoi(text); err != nil || *target < 1 {
			return fmt.Errorf("%q is not a whole number of 1 or more", text)
		}
	case *bool:
		value, ok := switches[strings.ToLower(text)]
		if *target = value; !ok {
			return fmt.Errorf("%q is neither true nor false", text)
		}
	case *Date:
		if _, err := time.Parse(time.DateOnly[:min(max(len(text), len("2006")), len(time.DateOnly))], text); err != nil {
			return fmt.Errorf("%q is not a date; write it as 2026-03-31", text)
		}
		*target = Date(text)
	case *Mode:
		if on, ok := switches[strings.ToLower(text)]; ok && !on {
			text = string(Off)
		}
		return setString(text, into)
	default:
		return setString(text, into)
	}
	return nil
}

var switches = map[string]bool{"true": true, "on": true, "yes": true, "false": false, "off": false, "no": false}

func setString(text string, into reflect.Value) error {
	if allowed := choices[into.Type()]; allowed != nil && !slices.Contains(allowed, text) {
		return fmt.Errorf("%q is not allowed; %s", text, suggest(text, allowed))
	}
	into.SetString(text)
	return nil
}

func allowedValues(kind reflect.Type) string {
	if kind.Kind() == reflect.Bool {
		return " (true or false)"
	}
	if allowed := choices[kind]; allowed != nil {
		return " (" + strings.Join(allowed, ", ") + ")"
	}
	return ""
}

var variable = regexp.MustCompile(`\$(\$?)\{([A-Za-z_][A-Za-z0-9_]*)(:-[^}]*)?\}`)

// expand fills in ${NAME} and ${NAME:-fallback}. It runs on parsed values, so
// a variable's content can never be read as YAML.
func expand(text string) (expanded string, err error) {
	expanded = variable.ReplaceAllStringFunc(text, func(match string) string {
		parts := variable.FindStringSubmatch(match)
		escaped, name, fallback := parts[1] != "", parts[2], parts[3]
		value, set := os.LookupEnv(name)
		switch {
		case escaped:
			return match[1:]
		case value == "" && fallback != "":
			return strings.TrimPrefix(fallback, ":-")
		case !set:
			err = fmt.Errorf("the environment variable %s is not set; export it before starting", name)
		}
		return value
	})
	return expanded, err
}
