package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	openai "github.com/sashabaranov/go-openai"
)

func driveGo(t *testing.T, calls []call) (all []seen) {
	t.Helper()
	ways := map[string]func(context.Context, call) (seen, error){
		"go-openai/chat/create":  goCreate,
		"go-openai/chat/iterate": goIterate,
		"snippet":                func(ctx context.Context, c call) (seen, error) { return goRun(ctx, t.TempDir(), c.Code) },
	}
	for _, c := range calls {
		got, err := ways[c.Way](t.Context(), c)
		if err != nil {
			got.Error = err.Error()
		}
		if api, ok := errors.AsType[*openai.APIError](err); ok {
			got.Status = api.HTTPStatusCode
		}
		all = append(all, got)
	}
	return all
}

func goRun(ctx context.Context, dir, code string) (seen, error) {
	file := filepath.Join(dir, "main.go")
	if err := os.WriteFile(file, []byte(code), 0o600); err != nil {
		return seen{}, err
	}
	out, err := exec.CommandContext(ctx, "go", "run", file).CombinedOutput()
	return seen{Text: string(out)}, err
}

func goRequest(c call) (*openai.Client, openai.ChatCompletionRequest) {
	config := openai.DefaultConfig("unused")
	config.BaseURL = c.BaseURL
	request := openai.ChatCompletionRequest{Model: "gpt-4.1-mini", Messages: []openai.ChatCompletionMessage{{Role: "user", Content: c.Question}}}
	if c.Tool {
		request.Tools = []openai.Tool{{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{Name: toolName}}}
	}
	return openai.NewClientWithConfig(config), request
}

func goCreate(ctx context.Context, c call) (seen, error) {
	client, request := goRequest(c)
	reply, err := client.CreateChatCompletion(ctx, request)
	if err != nil {
		return seen{}, err
	}
	choice := reply.Choices[0]
	got := seen{Text: choice.Message.Content, Finish: string(choice.FinishReason), Tool: spellCalls(choice.Message.ToolCalls)}
	got.Result, err = lookUp(c.BaseURL, reply.Header())
	return got, err
}

func goIterate(ctx context.Context, c call) (got seen, err error) {
	client, request := goRequest(c)
	stream, err := client.CreateChatCompletionStream(ctx, request)
	if err != nil {
		return got, err
	}
	defer stream.Close()
	for {
		chunk, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			got.Text = got.Deltas
			got.Result, err = lookUp(c.BaseURL, stream.Header())
			return got, err
		} else if err != nil {
			return got, err
		}
		for _, choice := range chunk.Choices {
			got.Deltas += choice.Delta.Content
			got.Finish += string(choice.FinishReason)
			got.Tool += spellCalls(choice.Delta.ToolCalls)
		}
	}
}

func spellCalls(calls []openai.ToolCall) (text string) {
	for _, c := range calls {
		text += c.Function.Name + c.Function.Arguments
	}
	return text
}

func lookUp(baseURL string, header http.Header) (json.RawMessage, error) {
	reply, err := http.Get(baseURL + "/results/" + header.Get("X-Plumbline-Result-Id"))
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	return io.ReadAll(reply.Body)
}
