package words

import "strings"

// Set returns the set of the space-separated words in list.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

var (
	stopWords = Set(`a an the this that these those i me my we us our you your he him his she her it its they them their
		who whom whose which what when where why how there here am is are was were be been being have has had having
		do does did doing will would shall should can could may might must of in on at to for from by with as into onto
		about through during per via upon within and or but if then than so because while also too very just such both
		each any some other own same itself themselves yourself however additionally including include includes`)
	negations = Set("not no never none nor neither nothing nobody nowhere without")
	ordinals  = Set("st nd rd th")
	clitics   = Set("s re ve ll d m")

	// abbreviations end in a full stop that seldom ends a sentence.
	abbreviations = Set(`mr mrs ms dr prof sr jr st mt gen gov sen rep maj lt sgt capt col rev vs cf approx fig sec art
		para dept jan feb aug sept sep oct nov dec`)

	irregularNegatives = map[string]string{"cannot": "can", "can't": "can", "won't": "will", "shan't": "shall"}

	// irregularStems joins the forms that the stemmer leaves apart.
	irregularStems = pairs(`zero=0 two=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9 ten=10 eleven=11 twelve=12
		thirteen=13 fourteen=14 fifteen=15 sixteen=16 seventeen=17 eighteen=18 nineteen=19 twenty=20 thirty=30 forty=40
		fifty=50 sixty=60 seventy=70 eighty=80 ninety=90
		paid=pay payment=pay payments=pay made=make gave=give given=give took=take taken=take sent=send sold=sell
		bought=buy kept=keep held=hold told=tell said=say wrote=write written=write began=begin begun=begin won=win
		lost=lose built=build found=find got=get went=go gone=go came=come became=becom known=know knew=know shown=show
		chose=choos chosen=choos spent=spend led=lead met=meet ran=run brought=bring children=child men=man
		women=woman feet=foot liable=liabil died=die death=die`)
)

func pairs(list string) map[string]string {
	table := map[string]string{}
	for pair := range strings.FieldsSeq(list) {
		from, to, _ := strings.Cut(pair, "=")
		table[from] = to
	}
	return table
}
