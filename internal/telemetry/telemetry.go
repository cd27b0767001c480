// Package telemetry makes the metrics, spans and logs. Every name that it is
// given must come from a fixed set or the configuration, never from a request.
package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"plumbline/ground"
)

const flushTimeout = 5 * time.Second

// Telemetry lasts as long as the process, through reloads. It is safe for concurrent use.
type Telemetry struct {
	*metrics
	tracer trace.Tracer
	// provider is nil if spans go nowhere.
	provider *sdk.TracerProvider
	log      *slog.Logger
}

// New exports spans to the endpoint, else to that of the standard OTEL variables, else not at all.
func New(ctx context.Context, endpoint, version string, log *slog.Logger) (*Telemetry, error) {
	t := &Telemetry{metrics: newMetrics(version), tracer: noop.Tracer{}, log: log}
	if cmp.Or(endpoint, os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")) == "" ||
		strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return t, nil
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("spans were not exported", "cause", err) }))
	exporter, err := newExporter(ctx, endpoint)
	if err != nil {
		return nil, fmt.Errorf("cannot export spans: %w", err)
	}
	service, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "plumbline"), attribute.String("service.version", version)),
		resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	t.provider = sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service))
	t.tracer = t.provider.Tracer("plumbline")
	return t, nil
}

func newExporter(ctx context.Context, endpoint string) (sdk.SpanExporter, error) {
	if endpoint == "" {
		return otlptracehttp.New(ctx)
	}
	target, err := url.Parse(endpoint)
	if err != nil {
		return nil, err
	}
	if strings.Trim(target.Path, "/") == "" {
		target.Path = "/v1/traces"
	}
	return otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(target.String()))
}

// Request starts the span that holds a request's stages. Of the caller's trace
// context it takes only traceparent, since tracestate and baggage are free text.
func (t *Telemetry) Request(ctx context.Context, route, traceparent string) (_ context.Context, end func(status int)) {
	began := time.Now()
	var span trace.Span = noop.Span{}
	if t.provider != nil {
		ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": traceparent})
		ctx, span = t.tracer.Start(ctx, route, trace.WithSpanKind(trace.SpanKindServer))
	}
	t.running.Inc()
	return ctx, func(status int) {
		t.running.Dec()
		t.replies.WithLabelValues(route, strconv.Itoa(status)).Inc()
		t.replyTime.WithLabelValues(route).Observe(time.Since(began).Seconds())
		span.SetAttributes(attribute.String("http.route", route), attribute.Int("http.response.status_code", status))
		if status >= http.StatusInternalServerError {
			span.SetStatus(codes.Error, "")
		}
		span.End()
	}
}

// Stage times one stage of a request. Its failure is "" if there was none.
func (t *Telemetry) Stage(ctx context.Context, agent, stage string) (_ context.Context, end func(ground.Failure)) {
	began := time.Now()
	ctx, span := t.tracer.Start(ctx, stage, trace.WithAttributes(attribute.String("plumbline.agent", agent)))
	return ctx, func(failure ground.Failure) {
		t.stageTime.WithLabelValues(agent, stage).Observe(time.Since(began).Seconds())
		if failure != "" {
			t.stageFailures.WithLabelValues(agent, stage, string(failure)).Inc()
			span.SetStatus(codes.Error, string(failure))
		}
		span.End()
	}
}

// Close sends the spans that are still waiting, if it can within a few seconds.
func (t *Telemetry) Close() {
	if t.provider == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	if err := t.provider.Shutdown(ctx); err != nil {
		t.log.Warn("spans were not exported", "cause", err)
	}
}
