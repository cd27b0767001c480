package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// numberMark becomes the request's number, so that no cache answers for a judge.
const (
	numberMark  = "{{n}}"
	defaultBody = `{"messages":[{"role":"user","content":"What is the late fee? (Request ` + numberMark + `)"}]}`
)

type drive struct {
	load
	base, model, bodyFile string
	duration              time.Duration
	stream                bool
}

func driveCommand() *cobra.Command {
	var d drive
	command := &cobra.Command{
		Use: "drive --url URL --rate N --duration D", Short: "Send chat requests to your deployment at a fixed rate", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := d.prepare(); err != nil {
				return err
			}
			d.run(command.Context()).print(command.OutOrStdout())
			return command.Context().Err()
		},
	}
	flags := command.Flags()
	flags.StringVar(&d.base, "url", "", "the base URL, which usually ends in /v1")
	flags.StringVar(&d.key, "key", "", "the API key")
	flags.StringVar(&d.model, "model", "", "the model, such as agent:help")
	flags.StringVar(&d.bodyFile, "body", "", "a file that holds the chat request, as JSON")
	flags.Float64Var(&d.rate, "rate", 0, "requests a second")
	flags.DurationVar(&d.duration, "duration", 0, "how long to send for")
	flags.BoolVar(&d.stream, "stream", false, "ask for streams")
	flags.DurationVar(&d.timeout, "timeout", time.Minute, "the most time for one request")
	flags.IntVar(&d.maxOpen, "max-open", 1000, "the most requests in flight")
	return command
}

func (d *drive) prepare() error {
	base, err := url.Parse(d.base)
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return fmt.Errorf("--url must be an http or https base URL, not %q", d.base)
	}
	if !strings.HasSuffix(base.Path, "/chat/completions") {
		base = base.JoinPath("chat/completions")
	}
	if !(d.rate > 0) || d.duration <= 0 {
		return errors.New("--rate and --duration must be given, and above 0")
	}
	d.url, d.count = base.String(), int(min(math.Round(d.rate*d.duration.Seconds()), maxRequests+1))
	body, err := readBody(d.bodyFile)
	if err != nil {
		return err
	}
	if d.model != "" {
		body, err = sjson.SetBytes(body, "model", d.model)
	}
	if d.stream && err == nil {
		body, err = sjson.SetBytes(body, "stream", true)
	}
	d.body = func(i int) []byte { return bytes.ReplaceAll(body, []byte(numberMark), []byte(strconv.Itoa(i+1))) }
	return errors.Join(err, d.validate())
}

func readBody(path string) ([]byte, error) {
	if path == "" {
		return []byte(defaultBody), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	body, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxDocument+1))
	if err != nil {
		return nil, err
	}
	if len(body) > maxDocument || !gjson.ValidBytes(body) || !gjson.ParseBytes(body).IsObject() {
		return nil, fmt.Errorf("%s must hold one JSON object of at most 32 MiB", path)
	}
	return body, nil
}
