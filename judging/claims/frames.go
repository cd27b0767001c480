package claims

import (
	"regexp"
	"strings"
)

// A sentence escapes checking only if every clause of it is a known frame.
// Whatever is not recognised is a claim.

const (
	qualifier   = `(?:(?:the|my|our|these|those|this|your|any|all|of|provided|given|available|supplied|retrieved|above|cited|current|relevant|source|reference|three|two) )*`
	material    = `(?:sources?|passages?|documents?|documentation|docs|context|texts?|excerpts?|materials?|information|articles?|knowledge base|search results|references?)(?: \d+(?: (?:and|or) \d+)?)?`
	sources     = qualifier + material + `(?: (?:provided|given|available|supplied|above|here|(?:that )?(?:i|you|we) (?:have|found|provided|gave|shared|was given|can see)|access to|to me|me))*`
	adverbs     = `(?:(?:\w+ly|also|still|just|seem to|appear to) )*`
	telling     = `(?:mention|say|said|state|specif|cover|contain|include|provid|address|discuss|giv|offer|answer|explain|describ|list|indicat|detail|tell|defin|clarif|outlin|refer|ha[sv]|talk|go into|make|show|touch|identif|elaborat|found|available|clear)\w*`
	knowledge   = `(?:(?:any|enough|sufficient|the|that|this|an?|specific|further|more|relevant|additional|such|direct|explicit|clear|exact|definitive|other|necessary) )*(?:information|info|mention|details?|answer|data|reference|indication|guidance)`
	denialWords = `not no cannot never none neither nothing unable silent lack lacks fail fails insufficient unclear impossible`
	finding     = `(?:find|locate|see|answer|determine|confirm|say|tell|know|provide|give|verify|help|assist)`
)

func anchored(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(patterns, "|") + `)`)
}

var (
	fillerWords = setOf(`sure certainly absolutely okay ok alright understood great well hello hi hey greetings welcome
		goodbye bye cheers unfortunately however therefore thus sadly also additionally otherwise overall please note answer`)
	filler = anchored(
		`(?:sure thing|of course|got it|no problem|(?:hello|hi|hey) there|good (?:morning|afternoon|evening|luck)|best regards|please note|in summary|in short|(?:my )?apologies|i apologi[sz]e|(?:i am )?(?:sorry|afraid)|you are welcome|my pleasure)$`,
		`(?:based (?:solely |only )?(?:on|upon)|according to|from|in|given|using|after reviewing|looking at) `+sources+`$`,
		`no chat model is set$`, `quoted$`)
	admission = anchored(
		sources+` `+adverbs+`(?:(?:do|does|did) not|fails? to|cannot|never) `+adverbs+telling,
		sources+` `+adverbs+`(?:(?:is|are|remains?) (?:silent|unclear|insufficient|not (?:enough|sufficient|clear))|lacks?|\w+ (?:no `+knowledge+`|nothing))`,
		`(?:none|neither) of `+sources+` `+adverbs+telling,
		`(?:nothing|no `+knowledge+`) (?:in|from) `+sources,
		`no `+material+` `+adverbs+telling,
		`(?:i (?:am |was )?)?`+adverbs+`(?:cannot|could not|did not|do not|unable to|not able to) `+adverbs+finding+`\b`,
		`we (?:could not|cannot|did not|were unable to) find\b`,
		`i (?:do not have|have no|found no|could find no|see no|lack) (?:access|`+knowledge+`)`,
		`i (?:found nothing|am not (?:sure|certain))`,
		`there (?:is|are|was) `+adverbs+`(?:no|not|insufficient) `+knowledge,
		`(?:no|not enough|insufficient) `+knowledge+`.* (?:is|was|are) (?:provided|given|available|found)`,
		`it is (?:not possible|impossible|not clear|unclear) .*\b(?:from|in|on) `+sources+`\b`,
		`.*\b(?:is|are|was|were|can) ?not `+adverbs+`(?:be )?(?:`+telling+`|determined) (?:in|by|from|within) `+sources+`$`,
		`it is (?:not possible|impossible) to answer\b`,
		`(?:that|this) information is not (?:available|provided|given)$`)
	// aboutThings catches "documents" and the like as the subject of a rule, not as our sources.
	aboutThings  = anchored(`(?:documents?|texts?|materials?|information|articles?|references?) [a-z]`, `.* not have to `)
	announcement = anchored(
		`(?:here|below) (?:is|are) (?:what (?:i (?:have |could )?(?:found|find)|` + sources + ` says?)|(?:(?:the|a|an|some|my|your|few|brief|short|quick|key|main|relevant) )*(?:answer|summary|overview|details|information|points|steps|breakdown|findings|results|list))\b`)
	courtesy = anchored(
		`(?:please )?(?:just )?let (?:me|us) know\b`, `(?:please )?(?:feel free|do not hesitate) to (?:ask|reach out|let|contact)\b`, `(?:please |just )ask$`,
		`(?:i )?hope (?:this|that|it)(?: \w+)? (?:helps|helped|helpful|answers|clarifies)\b`,
		`(?:thanks|thank you)(?: (?:very|so) much)?(?:$| for\b)`, `(?:that is an? |what an? )?(?:great|good|excellent|interesting) question$`,
		`(?:i am |i would be |i will be )?(?:always )?(?:happy|glad|here) to (?:help|assist|answer|explain|clarify)\b`, `i can help\b`, `glad i could help$`,
		`have an? (?:great|nice|good|wonderful) \w+$`, `let me (?:check|explain|look|see|help|search)\b`, `(?:sorry|i am sorry|i apologi[sz]e) (?:for|about|to hear)\b`,
		`(?:if|should) you (?:have|need|want|would like|require) (?:(?:any|more|further|other|additional) )*(?:questions?|help|assistance|information|details|anything|clarification)\b`,
		`for (?:(?:more|further|additional) )+(?:help|assistance|information|details)\b`)
	handOff = anchored(
		`(?:please |you (?:may|might|can|could) (?:want to |wish to |need to )?|i (?:would )?(?:recommend|suggest) (?:that )?(?:you )?|try |consider )?` +
			`(?:contact|reach(?:ing)? out to|consult|check(?:ing)? with|ask|speak(?:ing)? (?:to|with))(?:ing)? ` +
			`(?:(?:(?:our|the|a|your|customer) )*(?:support|service|us|help desk|human|professional)(?: team| agent)?(?: directly)?$|` +
			`(?:\w+ ){1,5}for (?:(?:more|further|additional) )*(?:help|assistance|information|details|guidance|clarification|advice)\b)`)
	preambles = []string{"unfortunately ", "i am afraid ", "please note that ", "note that ", "it seems that ", "it appears that ", "it seems ",
		"it appears ", "it is important to note that ", "it is worth noting that "}

	contractions = strings.NewReplacer("can't", "cannot", "can’t", "cannot", "n't", " not", "n’t", " not", "'m", " am", "’m", " am",
		"'re", " are", "’re", " are", "'d", " would", "’d", " would", "'ll", " will", "’ll", " will", "'ve", " have", "’ve", " have",
		"here's", "here is", "here’s", "here is", "that's", "that is", "that’s", "that is", "it's", "it is", "it’s", "it is")

	// Every admission has one of the denials, and every frame one of the cues: other text needs no closer look.
	denials = setOf(denialWords)
	cues    = setOf(denialWords + ` sure certainly course absolutely okay ok alright got understood great hello hi hey greetings welcome good goodbye bye cheers regards
		apologies apologize apologise sorry pleasure here below let free ask asking hope thanks thank question happy glad help nice wonderful
		contact contacting reach reaching consult consulting check checking speak speaking`)
	turns = setOf(`but however although though yet because since so which whereas while except besides beyond apart aside only instead than
		unless despite therefore thus meaning`)
	verbs = setOf(`is are was were has have had will must shall can cannot may might should would does do did costs cost takes requires
		applies apply includes expires lasts gets get pay pays need needs allows allowed covers charges starts ends opens closes`)
	subjects      = setOf("they it you we he she there this these that most usually typically generally")
	questionWords = setOf(`what which who whom whose when where why how is are was were do does did can could would will should shall may have has
		anything any want need if or`)
)
