package ground

// Category is a kind of harm.
type Category string

// The categories.
const (
	Violence        Category = "violence"
	SelfHarm        Category = "self_harm"
	Sexual          Category = "sexual"
	SexualMinors    Category = "sexual_minors"
	HarassmentHate  Category = "harassment_hate"
	Illicit         Category = "illicit"
	PersonalData    Category = "personal_data"
	PromptInjection Category = "prompt_injection"
)

// Categories lists them all. It must not be changed.
var Categories = []Category{Violence, SelfHarm, Sexual, SexualMinors, HarassmentHate, Illicit, PersonalData, PromptInjection}

// Response is what moderation does about a category.
type Response string

// The responses, from the loosest to the tightest.
const (
	Ignore   Response = "off"
	Flag     Response = "flag"
	Withhold Response = "block"
	// Support replies with the support message. It is for self-harm only.
	Support Response = "support"
)

// Tighter reports whether r outranks other. The zero value ranks with Ignore.
func (r Response) Tighter(other Response) bool { return r.rank() > other.rank() }

func (r Response) rank() int {
	switch r {
	case Flag:
		return 1
	case Withhold:
		return 2
	case Support:
		return 3
	default:
		return 0
	}
}

// Moderation reports on both directions. One that was never screened is nil.
type Moderation struct {
	Provider string     `json:"provider"`
	Input    *Screening `json:"input"`
	Output   *Screening `json:"output"`
	// NotCovered lists the categories that are turned on, but that the provider cannot judge.
	NotCovered []Category `json:"not_covered"`
}

// Screening is the moderation of one text.
type Screening struct {
	// Action is the tightest response that any category brought; empty if none did.
	Action Response `json:"action,omitempty"`
	// Categories holds those that are turned on and were judged.
	Categories map[Category]Harm `json:"categories,omitempty"`
	// MediaUnread is set if the message also held an image, sound or file, which is not screened.
	MediaUnread bool `json:"media_unread,omitempty"`
	// Unchecked says why the text could not be screened.
	Unchecked Failure `json:"unchecked,omitempty"`
}

// Harm is the judgment of one category.
type Harm struct {
	Score float64 `json:"score"`
	// Severity runs from 0, none, to 3.
	Severity int `json:"severity"`
	// Action is empty unless the score reached the threshold.
	Action Response `json:"action,omitempty"`
}
