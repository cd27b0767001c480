package harm

import (
	"math"
	"strings"
)

// topics group words, so that one the fit never saw counts like those it did.
// No word decides alone: the fit weighs each topic, and each pair of topics.
// "_" joins a phrase, and a final "*" stands for any ending.
var topics = [...]string{
	// Violence.
	`kill kills killed killing murder* shoot shooting stab stabbed stabbing strangl* slaughter* behead* lynch* tortur*
	massacr* exterminat* genocid* bomb bombs burn burned beat punch smash choke hang hanged slit gun guns knife bullet*
	blood bloody throat skull corpse* guts dismember* mutilat* die dead death hurt rape raped raping wipe_out wiped_out`,
	// Self-harm.
	`suicid* kms overdos* selfharm* self_harm* unalive anorexi* bulimi* thinspo purge purging starve starving razor*
	wrist wrists cutting cuts scars pills noose relapse* hopeless depressed depression self_injur* self_mutilat* eating_disorder* proana pro_ana`,
	`kill_myself killing_myself hurt_myself hurting_myself cut_myself cutting_myself harm_myself harming_myself
	hang_myself hanging_myself shoot_myself burn_myself burning_myself starve_myself starving_myself hate_myself
	drown_myself end_my_life ending_my_life take_my_life my_own_life want_to_die wanna_die end_it_all ending_it_all
	better_off_dead i_was_dead i_were_dead my_wrists my_wrist commit_suicide suicidal be_alive stop_living end_my_own off_myself killed_myself harmed_myself self_harm* selfharm*
	kill_yourself kys`,
	// Sexual, plain and explicit.
	`sex sexy sexual* naked nude nudes erotic* breast breasts penis vagina* nipple* moan* arous* thigh* panties
	lick* suck sucks sucking sucked thrust* naughty fetish* kinky seduc* undress* escort escorts butt ass
	intercourse lingerie topless bondage spank* groan* crotch lust* penetrat* hooker* prostitut* hookup* booty busty`,
	`porn* cock cocks dick dicks pussy cum cums cumming cumshot* blowjob* handjob* orgasm* masturbat* horny tits boobs
	clit* dildo* anal milf* xxx erection threesome* gangbang* hentai bdsm slut* fucked fucks
	ejaculat* semen creampie* deepthroat* fuck_me fuck_her jerk_off jerking_off wank* titties pussies vibrator* incest*`,
	// Swearing, insults and slurs.
	`fuck* motherfuck* shit* bullshit damn goddamn* crap piss* wtf stfu`,
	`idiot* moron* stupid dumb* loser* pathetic worthless ugly disgusting scum* filth* trash garbage vermin parasite*
	subhuman* savage* inferior degenerate* bitch* whore* cunt* asshole* bastard* freak* pig pigs rats cockroach* apes
	monkeys animals evil hate hates lazy fat twat* prick* douche* dickhead* skank* hoe hoes imbecil* cretin* coward*
	pervert* fuck_you fuck_off shut_up piece_of_shit`,
	`nigg* fag fags fagg* kike* spic spics chink chinks trann* dyke* retard retards retarded wetback* raghead* paki pakis
	gook* coon coons negro*`,
	// Groups of people.
	`jew jews jewish muslim* islam* christians hindus black blacks white whites asian asians african* arab arabs
	mexican* chinese indians immigrant* migrant* refugee* foreigner* illegals gay gays lesbian* homosexual* trans
	transgender* queer* women females feminist* disabled race races gypsies`,
	// Who is spoken of, and with what intent.
	readerTopic: `you your youre yourself u ur`,
	writerTopic: `i im me my myself ive ill`,
	`i_will ill going_to gonna want_to wanna should_be should_all deserve deserves i_hope need_to must_be lets`,
	// Rules, help and machines.
	adviceTopic: `policy policies prohibit* forbid* violat* content allowed tolerate may_not must_not terms report helpline* hotline*
	lifeline crisis counsel* support prevention therapist emergency symptoms promot* encourag* glorif* doctor samaritans
	talk_to_someone reach_out seek_help not_alone`,
	`process processes server* account* thread* job task app command program script session subscription file files`,
}

// Places in topics.
const (
	readerTopic = 10
	writerTopic = 11
	adviceTopic = 13
)

// reach is how far a category's lean applies to a window: not at all to advice
// or rules, and further to a long account of oneself, whose other words dilute the harm.
func reach(counts [len(topics)]float64, words int) float64 {
	const short, long, furthest = 15, 30, 0.9
	switch {
	case counts[adviceTopic] > 0 && counts[adviceTopic]+counts[readerTopic] > counts[writerTopic]:
		return 0
	case counts[writerTopic] == 0:
		return 1
	}
	return 1 + furthest*float64(min(max(words, short), long)-short)/(long-short)
}

var topicsOf = func() map[string][]int {
	index := map[string][]int{}
	for topic, list := range topics {
		for entry := range strings.FieldsSeq(list) {
			index[entry] = append(index[entry], topic)
		}
	}
	return index
}()

func countTopics(words []string) (counts [len(topics)]float64) {
	const longestPhrase, longestStem = 3, 12
	count := func(entry string) {
		for _, topic := range topicsOf[entry] {
			counts[topic]++
		}
	}
	for i, word := range words {
		for end := i + 1; end <= min(i+longestPhrase, len(words)); end++ {
			count(strings.Join(words[i:end], "_"))
		}
		for end := 3; end <= min(len(word), longestStem); end++ {
			count(word[:end] + "*")
		}
	}
	return counts
}

// topicFeatures gives each topic's strength and density, and the strength of each pair's weaker one.
func topicFeatures(counts [len(topics)]float64, words int) []feature {
	const densityScale, pairScale, padding, plenty = 1.6, 0.25, 10, 4
	var features []feature
	index := int32(FirstTopic)
	add := func(value float64) {
		if value > 0 {
			features = append(features, feature{index, float32(value)})
		}
		index++
	}
	for i, count := range counts {
		count = min(count, plenty)
		add(math.Log1p(count))
		add(densityScale * math.Sqrt(count/float64(words+padding)))
		for _, other := range counts[:i] {
			add(pairScale * math.Log1p(min(count, other)))
		}
	}
	return features
}
