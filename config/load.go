package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"plumbline/internal/textfile"
)

// Load reads and validates a file. Relative paths in it start at its folder.
// The error has one line for each fault, with the file and line number.
func Load(path string, flags Flags) (*Config, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	root, err := parse(path, textfile.ToUTF8(raw))
	if err != nil {
		return nil, err
	}
	d := decoder{problems: &problems{file: path, lines: map[string]int{}}}
	cfg := new(Config)
	d.decode(root, "", reflect.ValueOf(cfg).Elem())
	if d.nodes > maxNodes {
		d.add("", "aliases expand to more than %d values", maxNodes)
	}
	if err := d.err(); err != nil {
		return nil, err
	}
	return cfg.finish(filepath.Dir(path), flags, d.problems)
}

// QuickStart returns the configuration of one strict agent, "docs", over one source.
func QuickStart(source Source, flags Flags) (*Config, error) {
	var agent Agent
	agent.setDefaults()
	agent.Description = "Answers questions about the documents in its folder."
	agent.Strict = true
	agent.Sources = []Source{source}
	agent.Checks = AgentChecks{Passages: new(true), Citations: Annotate}

	cfg := new(Config)
	cfg.setDefaults()
	cfg.Agents = map[string]Agent{"docs": agent}
	cfg.DefaultAgent = "docs"
	// Trying the product out should leave nothing in the working folder.
	if cache, err := os.UserCacheDir(); err == nil {
		cfg.DataDir = filepath.Join(cache, "plumbline", "data")
	}
	return cfg.finish(".", flags, &problems{})
}

var syntaxLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func parse(path string, text []byte) (*yaml.Node, error) {
	var document yaml.Node
	documents := yaml.NewDecoder(bytes.NewReader(text))
	err := documents.Decode(&document)
	if errors.Is(err, io.EOF) {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	}
	if err == nil {
		var extra yaml.Node
		if err = documents.Decode(&extra); errors.Is(err, io.EOF) || err == nil && extra.Content[0].ShortTag() == "!!null" {
			return document.Content[0], nil
		} else if err == nil {
			return nil, fmt.Errorf("%s:%d: a second YAML document starts here; remove the --- line", path, extra.Line)
		}
	}
	line := "1"
	if match := syntaxLine.FindStringSubmatch(err.Error()); match != nil {
		line = cmp.Or(match[1], line)
	}
	return nil, fmt.Errorf(`%s:%s: not valid YAML: %s; indent with spaces, and quote values that hold ": " or "${…}"`,
		path, line, syntaxLine.ReplaceAllString(err.Error(), ""))
}

func (c *Config) finish(base string, flags Flags, found *problems) (*Config, error) {
	c.resolvePaths(base)
	c.resolveJudges(base)
	c.applyFlags(flags, found)
	c.validate(found)
	if err := found.err(); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Config) resolvePaths(base string) {
	c.DataDir = absolute(base, c.DataDir)
	c.Models.Dir = absolute(base, c.Models.Dir)
	if c.TLS != nil {
		c.TLS.Cert, c.TLS.Key = absolute(base, c.TLS.Cert), absolute(base, c.TLS.Key)
	}
	for _, agent := range c.Agents {
		for i, source := range agent.Sources {
			if source.FS == nil {
				agent.Sources[i].Path = absolute(base, source.Path)
			}
		}
	}
}

func absolute(base, path string) string {
	if path == "" {
		return ""
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
