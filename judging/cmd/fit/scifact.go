package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/judging"
	"plumbline/judging/internal/passages"
	"plumbline/retrieval"
)

// searchDepth is the number of sources that "plumbline search" gives.
const searchDepth = 10

func scifactCommand(opts *options) *cobra.Command {
	return &cobra.Command{
		Use:   "scifact",
		Short: "Score search on SciFact, before and after passage judging",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			dir := filepath.Join(opts.data, "retrieval", "scifact")
			queries, err := readQueries(dir)
			if err != nil {
				return err
			}
			defaults, err := config.QuickStart(config.Source{Path: dir}, config.Flags{})
			if err != nil {
				return err
			}
			return withPassageModels(*opts, command.ErrOrStderr(), func(models *passageModels) error {
				found, err := searchCorpus(command.Context(), *opts, models.entailer.models, dir, queries)
				if err != nil {
					return err
				}
				return reportSearch(command.Context(), models, defaults.Checks.Passages, queries, found, command.OutOrStdout())
			})
		},
	}
}

func searchCorpus(ctx context.Context, opts options, models *embedded.Models, dir string, queries []beirQuery) ([][]ground.Passage, error) {
	folders, err := readCorpus(dir)
	if err != nil {
		return nil, err
	}
	embedder, err := openEmbedder(opts.cache, models)
	if err != nil {
		return nil, err
	}
	defer embedder.Close()
	scratch, err := os.MkdirTemp("", "scifact")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	index, err := retrieval.Open(ctx, retrieval.Options{Dir: scratch, Embedder: embedder})
	if err != nil {
		return nil, err
	}
	defer index.Close()
	if _, err := index.Sync(ctx, folders, nil); err != nil {
		return nil, err
	}
	return each(ctx, models.Workers(), queries, func(ctx context.Context, query beirQuery) ([]ground.Passage, error) {
		return index.Search(ctx, retrieval.Query{Text: query.text, Folders: folders, Limit: searchDepth})
	})
}

func reportSearch(
	ctx context.Context, models *passageModels, check config.PassagesCheck, queries []beirQuery, found [][]ground.Passage, out io.Writer,
) error {
	fmt.Fprintf(out, "| nDCG@10 | Odd queries | Even queries | All %d |\n|---|---|---|---|\n", len(queries))
	fmt.Fprintln(out, ndcgRow("Search", queries, found))
	judge := judging.WithPassages(passages.New(models))
	check.Timeout = math.MaxInt64
	judged := make([][]ground.Passage, len(found))
	for i, query := range queries {
		sifted := judge.Sift(ctx, check, []string{query.text}, found[i])
		judged[i] = append(sifted.Evidence, sifted.Conflicting...)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	_, err := fmt.Fprintln(out, ndcgRow("After passage judging", queries, judged))
	return err
}

func ndcgRow(name string, queries []beirQuery, found [][]ground.Passage) string {
	var sums, counts [2]float64
	for i, query := range queries {
		sums[i%2] += ndcg(found[i], query.relevant)
		counts[i%2]++
	}
	return fmt.Sprintf("| %s | %.3f | %.3f | %.3f |", name, sums[0]/counts[0], sums[1]/counts[1], (sums[0]+sums[1])/(counts[0]+counts[1]))
}

// ndcg scores the documents of some passages, each at its first place.
func ndcg(found []ground.Passage, relevant map[string]bool) float64 {
	gain := func(place int) float64 { return 1 / math.Log2(float64(place+2)) }
	var got, ideal float64
	seen := map[string]bool{}
	for _, passage := range found {
		if relevant[passage.Document] && !seen[passage.Document] {
			got += gain(len(seen))
		}
		seen[passage.Document] = true
	}
	for place := range min(len(relevant), searchDepth) {
		ideal += gain(place)
	}
	return got / ideal
}
