package main

import (
	"log/slog"
	"testing"
	"testing/fstest"

	"plumbline/config"
	"plumbline/pipeline"
)

func TestTheSuggestedQuestionIsAnsweredFromAnyFolder(t *testing.T) {
	folder := fstest.MapFS{"returns.md": {Data: []byte("# Bob's \"shop\"\n\n## Refunds\n\nA refund reaches your card within 5 business days.\n")}}
	cfg, err := config.QuickStart(config.Source{Path: "shop", FS: folder}, config.Flags{Upstream: config.ExtractiveUpstream, DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	log := slog.New(slog.DiscardHandler)
	p, err := pipeline.New(cfg, pipeline.Options{Logger: log})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if err := p.Load(t.Context()); err != nil {
		t.Fatal(err)
	}
	a := app{cfg, p, log}
	question := a.firstQuestion(t.Context())
	_, result, err := a.ask(t.Context(), "", question)
	if err != nil || question != "Tell me about Refunds." || result.Counts.Supported == 0 {
		t.Errorf("%q got %+v, %v", question, result, err)
	}
}
