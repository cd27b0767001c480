package pipeline

import (
	"context"

	"plumbline/config"
	"plumbline/retrieval"
)

// Documents lists the indexed files of an agent's sources.
func (p *Pipeline) Documents(ctx context.Context, agent config.Settings) ([]retrieval.Document, error) {
	folders := p.library.present(agent)
	if len(folders) == 0 {
		return nil, nil
	}
	if err := p.library.ready(ctx); err != nil {
		return nil, err
	}
	return p.library.index.Documents(ctx, folders)
}

// Topics returns the titles and headings of an agent's documents.
func (p *Pipeline) Topics(ctx context.Context, agent config.Settings) ([]string, error) {
	if err := p.checkCeilings(agent); err != nil {
		return nil, err
	}
	topics, err := p.library.topicsOf(ctx, agent)
	return append([]string(nil), topics...), err
}
