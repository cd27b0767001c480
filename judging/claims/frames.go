package claims

import (
	"strings"

	"plumbline/judging/internal/words"
	"plumbline/judging/internal/words/pattern"
)

// A sentence escapes checking only if every clause of it is a known frame.
// Whatever is not recognised is a claim.

const (
	qualifier = `(?:(?:the|my|our|these|those|this|your|any|all|of|provided|given|available|supplied|retrieved|above|cited|current|relevant|shared|attached|source|reference|three|two) )*`
	papers    = `(?:polic(?:y|ies)(?: documents?| excerpts?)?|contract|agreement|terms|handbook|content|data|records|files|evidence|sections)`
	material  = `(?:sources?|passages?|documents?|documentation|docs|context|texts?|excerpts?|materials?|information|articles?|knowledge base|search results|tool (?:results?|outputs?)|snippets?|references?|` +
		`(?:provided|supplied|retrieved|available) ` + papers + `|` + papers + ` (?:provided|supplied|available to me|(?:that )?(?:i have|you (?:provided|shared|gave))))(?: \d+)?`
	sources      = qualifier + material + `(?: (?:provided|given|available|supplied|above|here|at hand|on hand|(?:that )?(?:i|you|we) (?:have been given|have provided|have|found|provided|gave|shared|was given|can see|can access|searched|reviewed|checked)|access to|to me|me))*`
	adverbs      = `(?:(?:\w+ly|also|still|just|seem to|appear to) )*`
	telling      = `(?:mention|say|said|state|specif|cover|contain|include|provid|address|discuss|giv|offer|answer|explain|describ|list|indicat|detail|tell|defin|clarif|outlin|refer|ha[sv]|talk|go into|make|show|touch|identif|elaborat|found|available|clear|speak|spell|deal|confirm|establish|document|present|shed)\w*`
	knowledge    = `(?:(?:any|enough|sufficient|the|that|this|an?|specific|further|more|relevant|additional|such|direct|explicit|clear|exact|definitive|other|necessary) )*(?:information|info|mention|details?|answer|data|reference|indication|guidance|basis|evidence)`
	denialWords  = `not no cannot never none neither nothing unable silent lack lacks fail fails insufficient unclear impossible outside beyond nowhere absent missing omit omits unspecified unanswered`
	disputeWords = `conflict conflicts conflicting disagree disagrees disagreement differ differs different differing diverge contradict contradictory
 contradiction contradictions inconsistent inconsistency inconsistencies consistent discrepancy discrepancies mixed odds agree match`
	helpers = `(?:(?:our|the|a|an|your|someone (?:in|from|on)|a member of) )*(?:(?:\w+ ){0,2}(?:team|department|desk|support|staff|office|representative|agent|specialist|professional|advis[eo]r|administrator|manager|provider|lawyer|attorney|doctor)|hr|us|billing|sales|customer service|human|person)`
	purpose = `(?: directly)?(?:$| (?:about|on|regarding|with|for) (?:this|that|it)(?: one| question)?$| to (?:confirm|be sure|find out|check|clarify)(?: this| that)?$| for (?:an? |the )?(?:(?:more|further|additional|definitive|accurate|exact) )*(?:help|assistance|information|details|guidance|clarification|advice|answer|confirmation)\b)`
	finding = `(?:find|locate|see|answer|determine|confirm|say|tell|know|provide|give|verify|help|assist|identify|speak to|comment)`
)

func anchored(patterns ...string) *pattern.Pattern {
	return pattern.MustCompile(`^(?:` + strings.Join(patterns, "|") + `)`)
}

var (
	fillerWords = words.Set(`sure certainly absolutely okay ok alright understood great well hello hi hey greetings welcome
		goodbye bye cheers unfortunately however therefore thus sadly also additionally otherwise overall please note answer`)
	filler = anchored(
		`(?:sure thing|of course|got it|no problem|(?:hello|hi|hey) there|good (?:morning|afternoon|evening|luck)|best regards|please note|in summary|in short|(?:my )?apologies|i apologi[sz]e|(?:i am )?(?:sorry|afraid)|you are welcome|my pleasure)$`,
		`(?:based (?:solely |only )?(?:on|upon)|according to|from|in|given|using|after reviewing|looking at) `+sources+`$`,
		`(?:based on|from) what i (?:have|can see|found|was given)(?: here)?$`, `i (?:have )?(?:looked|searched|checked|reviewed)(?: through| in)?(?: `+sources+`)?$`,
		`as far as i can (?:tell|see)$`, `to be (?:sure|safe|certain)$`, `no chat model is set$`, `quoted$`)
	admission = anchored(
		sources+` `+adverbs+`(?:(?:do|does|did) not|fails? to|cannot|never) `+adverbs+telling,
		sources+` `+adverbs+`(?:(?:is|are|remains?) (?:silent|unclear|insufficient|missing|not (?:enough|sufficient|clear|specific))|lacks?|omits?|leaves? (?:\w+ ){1,2}unanswered|\w+ (?:no `+knowledge+`|nothing))`,
		sources+` (?:do|does) not (?:allow|let|enable) me\b`,
		`(?:that|this|it|(?:that|this|the|your) (?:question|topic)) (?:is|falls|lies|goes) (?:outside|beyond) (?:of )?(?:the scope of |what )?(?:`+sources+`(?: covers?)?$|i can (?:answer|find))`,
		`(?:that|this|it) is not something (?:that )?(?:`+sources+` `+telling+`|i (?:can|could) `+finding+`|i have `+knowledge+`|`+telling+` (?:in|by) `+sources+`$)`,
		`nowhere (?:in|do) `+sources, `neither `+material+` `+adverbs+telling,
		`there (?:is|was) nothing (?:.* )?in `+sources+`\b`, `nothing (?:about|on|regarding) .* in `+sources+`$`,
		`(?:\w+ ){1,5}(?:(?:is|are) (?:absent|missing|unspecified|`+telling+` nowhere)|(?:do|does) not (?:appear|come up)(?: anywhere)?) (?:from|in) `+sources+`$`,
		`no `+knowledge+` (?:is|was) (?:made|given|provided|found|available)\b`, `no (?:relevant|matching) `+material+` (?:was|were) found`,
		`(?:(?:that|this|it|the answer) is )?not (?:specified|stated|mentioned|addressed)(?: anywhere| here)?$`, `not `+telling+` (?:in|by) `+sources+`$`,
		`(?:none|neither) of `+sources+` `+adverbs+telling,
		`(?:nothing|no `+knowledge+`) (?:in|from) `+sources,
		`no `+material+` `+adverbs+telling,
		`(?:i (?:am |was |have )?`+adverbs+`(?:cannot|could not|did not|do not|unable to|not (?:been )?able to)|cannot|could not|unable to|not able to) `+adverbs+finding+`\b`,
		`we (?:could not|cannot|did not|were unable to) find\b`,
		`i `+adverbs+`(?:do not (?:seem to )?have|have no|have not found|found no|(?:can|could) find no|see no|lack) (?:access|anything|(?:an? |any )?sources?|`+knowledge+`)`,
		`we (?:do not have|have no) (?:any |enough |that )?information (?:on|about|regarding)\b`,
		`i (?:(?:found|see|have|(?:can|could) find) nothing|am not (?:sure|certain))`,
		`there (?:is|are|was) `+adverbs+`(?:no|not|insufficient) `+knowledge,
		`(?:no|not enough|insufficient) `+knowledge+`.* (?:is|was|are) (?:provided|given|available|found)`,
		`it is (?:not possible|impossible|not clear|unclear) .*\b(?:from|in|on) `+sources+`\b`,
		`.*\b(?:is|are|was|were|can) ?not `+adverbs+`(?:be )?(?:`+telling+`|determined)(?: anywhere| out| with)? (?:in|by|from|within|based on|using) `+sources+`$`,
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
		`for (?:an? )?(?:(?:more|further|additional|definitive) )+(?:help|assistance|information|details|answer)\b`)
	handOff = anchored(
		`(?:please |you (?:may|might|can|could) (?:want to |wish to |need to )?|i (?:would )?(?:recommend|suggest) (?:that )?(?:you )?|try |consider )?`+
			`(?:contact|reach(?:ing)? out to|consult|check(?:ing)? with|ask|speak(?:ing)? (?:to|with))(?:ing)? `+
			`(?:(?:(?:our|the|a|your|customer) )*(?:support|service|us|help desk|human|professional)(?: team| agent)?(?: directly)?$|`+
			`(?:\w+ ){1,5}for (?:(?:more|further|additional) )*(?:help|assistance|information|details|guidance|clarification|advice)\b)`,
		// Advice in the model's own voice. An order, such as "Ask your manager", may be a source's rule.
		`(?:i (?:would )?(?:recommend|suggest|advise|encourage you to)(?: that)?(?: you)?|i would|you (?:may|might) (?:want|wish) to|you (?:could|might)(?: try)?|(?:please )?(?:try|consider)|`+
			`it (?:is|(?:may|might|would) be) (?:probably )?(?:best|worth|a good idea)(?: to)?|your best bet (?:is|would be)(?: to)?) `+
			`(?:(?:ask|contact|consult|email|call)(?:ing)?|(?:check|confirm|speak|talk)(?:ing)?(?: this| that)? (?:with|to)|reach(?:ing)? out to|get(?:ting)? in touch with) `+helpers+purpose,
		`please (?:ask|contact|reach out to|check with|get in touch with) our (?:\w+ ){0,2}(?:team|department|desk|staff)`+purpose,
		helpers+` (?:(?:should|would|will|may|might) be (?:able|happy|glad) to|can|could) (?:help|assist|advise|tell you(?: more)?|clarify|confirm|answer)(?: you| this| that)?(?: further)?`+purpose,
		`(?:i can|i will|let me) (?:connect|transfer|refer|pass|forward|escalate|hand) (?:you|this|that|your question)(?: on| over)? (?:to|with) `+helpers+purpose)
	preambles = []string{"unfortunately ", "i am afraid ", "please note that ", "note that ", "it seems that ", "it appears that ", "it seems ",
		"it appears ", "it is important to note that ", "it is worth noting that "}

	contractions = strings.NewReplacer("can't", "cannot", "can’t", "cannot", "n't", " not", "n’t", " not", "'m", " am", "’m", " am",
		"'re", " are", "’re", " are", "'d", " would", "’d", " would", "'ll", " will", "’ll", " will", "'ve", " have", "’ve", " have",
		"here's", "here is", "here’s", "here is", "that's", "that is", "that’s", "that is", "it's", "it is", "it’s", "it is")

	// Every admission has one of the denials, and every frame one of the cues: other text needs no closer look.
	denials  = words.List(denialWords)
	disputes = words.List(disputeWords)
	cues     = words.List(denialWords + ` ` + disputeWords + ` suggest recommend advise encourage touch talk talking confirm confirming
 email emailing call calling tell assist clarify answer connect transfer refer pass forward escalate hand sure certainly course absolutely okay ok alright got understood great hello hi hey greetings welcome good goodbye bye cheers regards
		apologies apologize apologise sorry pleasure here below let free ask asking hope thanks thank question happy glad help nice wonderful
		contact contacting reach reaching consult consulting check checking speak speaking`)
	turns = words.Set(`but however although though yet because since so which whereas while except besides beyond apart aside only instead than
		unless despite therefore thus meaning`)
	verbs = words.List(`is are was were has have had will must shall can cannot may might should would does do did costs cost takes requires
		applies apply includes expires lasts gets get pay pays need needs allows allowed covers charges starts ends opens closes`)
	subjects      = words.Set("they it you we he she there this these that most usually typically generally")
	questionWords = words.Set(`what which who whom whose when where why how is are was were do does did can could would will should shall may have has
		anything any want need if or`)
)
