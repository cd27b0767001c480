package console

import (
	"net/http"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/pipeline"
)

type judgeView struct {
	Name      string           `json:"name"`
	Kind      config.JudgeKind `json:"kind"`
	Model     string           `json:"model"`
	Ceiling   config.Level     `json:"ceiling"`
	Checks    []string         `json:"checks"`
	Health    string           `json:"health"`
	LatencyMS *float64         `json:"latency_ms"`
	Failure   ground.Failure   `json:"failure"`
}

func (s *server) viewJudge(judge pipeline.JudgeStatus) judgeView {
	view := judgeView{judge.Name, judge.Kind, judge.Model, judge.Ceiling, []string{}, judge.Health, judge.LatencyMS, judge.Failure}
	if judge.Kind == config.EmbeddedKind {
		view.Ceiling = ""
	}
	for _, check := range checkViews(s.pipeline.Config()) {
		if check.Judge == judge.Name {
			view.Checks = append(view.Checks, check.Name)
		}
	}
	return view
}

func (s *server) judges(*http.Request) (map[string][]judgeView, error) {
	views := []judgeView{}
	for _, judge := range s.pipeline.Judges() {
		views = append(views, s.viewJudge(judge))
	}
	return map[string][]judgeView{"judges": views}, nil
}

func (s *server) testJudge(r *http.Request) (judgeView, error) {
	name := r.PathValue("name")
	if _, ok := s.pipeline.Config().Judges[name]; !ok {
		return judgeView{}, fault(http.StatusNotFound, "judge_not_found", "there is no judge named %q", openai.Excerpt(name))
	}
	judge, err := s.pipeline.TestJudge(r.Context(), name)
	return s.viewJudge(judge), err
}
