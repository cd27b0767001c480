// The parts of the admin API's replies that the console reads. See openapi.yaml.

export type CheckName = "scope" | "passages" | "citations" | "moderation";
export type Setting = boolean | string;
export type Switches = Partial<Record<CheckName, Setting>>;

export interface Check {
  name: CheckName;
  default: Setting;
  judge: string;
  timeout_ms: number;
  thresholds: Record<string, number>;
  agents_on: number;
}
export interface Platform {
  checks: Check[];
  relevance_floor: number;
  moderation: Partial<Record<"input" | "output", Record<string, string>>>;
}
export interface Agent {
  name: string;
  description: string;
  audience: string;
  upstream: string;
  model: string;
  strict: boolean;
  release: string;
  effective: Required<Switches>;
  file: Required<Switches>;
  overridden: Switches;
  enforce: {
    days: number;
    answers: number;
    citations_removed: number;
    sentences_removed: number;
    refused: number;
  } | null;
}
export interface Agents {
  agents: Agent[];
  default_agent: string;
}
export interface Change {
  at: string;
  agent: string;
  by: string;
  before: Switches;
  after: Switches;
}
export interface Series {
  metric: string;
  label: string;
  total: number;
  values: number[];
}
export interface Analytics {
  times: string[];
  series: Series[];
}
export interface Amount {
  requests: number;
  input_tokens: number;
  output_tokens: number;
  unknown: number;
  unpriced: number;
  cost: number | null;
}
export interface Usage {
  rows: (Amount & { agent: string; check: string; model: string })[];
  total: Amount;
}
export interface Indexed {
  agent: string;
  source: string;
  path: string;
  title: string;
  version: string;
  effective: string;
  provenance: string;
  status: string;
}
export interface Sources {
  documents: Indexed[];
  errors: { path: string; cause: string }[];
  passages: number;
}
export interface Judge {
  name: string;
  kind: string;
  model: string;
  ceiling: string;
  checks: string[];
  health: "ok" | "failing" | "unknown";
  latency_ms: number | null;
  failure: string;
}

export interface Passage {
  n?: number;
  role?: string;
  document?: string;
  title?: string;
  version?: string;
  superseded?: boolean;
  section?: string;
  page?: number;
  provenance?: string;
  text?: string;
  relevance?: number;
  unchecked?: string;
}
export interface Citation {
  n: number;
  relation: string;
  support: number | null;
  removed: boolean;
  evidence?: string;
  raw_output?: string;
}
export interface Finding {
  kind: string;
  claim?: string;
  source?: string;
}
export interface Claim {
  text: string;
  start: number | null;
  end: number | null;
  verdict: "supported" | "not_supported" | "uncited" | "unchecked";
  reason?: string;
  support: number | null;
  citations: Citation[];
  findings: Finding[];
  suggestion?: Citation;
  repaired?: boolean;
}
export interface Screening {
  categories?: Record<string, { score: number; action?: string }>;
  unchecked?: string;
}
export interface Result {
  action: string;
  reason: string | null;
  escalate: boolean;
  skipped?: string;
  scope?: string;
  judge?: string;
  text?: string;
  moderation?: { input: Screening | null; output: Screening | null; not_covered: string[] | null };
  findings: Finding[];
  sources: Passage[];
  claims: Claim[];
  dropped: (Passage & { reason: string })[];
  counts: Record<Claim["verdict"], number>;
  judge_replies?: { judge: string; raw_output: string; cached?: boolean }[];
  stages?: { name: string; ms: number }[];
}
export interface Answer {
  text: string;
  result: Result;
}
