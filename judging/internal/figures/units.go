package figures

import (
	"strings"

	"plumbline/judging/internal/words"
)

// unit is a unit of measure or a currency.
type unit struct {
	name      string
	kind      Kind
	dimension string
	system    string   // units of one system convert exactly
	factor    float64  // to the base of the system
	or        []string // what else the same spelling can mean
}

// elapsed reports whether the unit is plain time. Months convert to days only roughly.
func (u *unit) elapsed() bool { return u.system == "second" || u.system == "month" }

const (
	hour  = 3600
	day   = 24 * hour
	month = 365.25 * day / 12
)

// systems gives each unit's factor under its spellings, of which the first is
// its name. A plural in -s is understood.
var systems = []struct {
	kind            Kind
	dimension, name string
	factors         map[string]float64
}{
	{Percent, "", "%", map[string]float64{"%,％,percent,per cent,pct": 1, "basis point,bp": 0.01}},
	{Percent, "", "point", map[string]float64{"percentage point": 1}},
	{Duration, "", "second", map[string]float64{
		"microsecond,µs,μs": 1e-6, "millisecond,ms": 1e-3, "second,sec,s": 1, "minute,min": 60, "hour,hr,h": hour,
		"day,calendar day": day, "week,wk,calendar week": 7 * day, "fortnight": 14 * day,
	}},
	{Duration, "", "month", map[string]float64{
		"month,mo,calendar month": month, "year,yr,calendar year": 12 * month, "decade": 120 * month, "century,centuries": 1200 * month,
	}},
	{Duration, "", "business day", map[string]float64{"business day,working day,work day,workday,weekday,banking day": 1}},
	{Duration, "", "business hour", map[string]float64{"business hour,working hour": 1}},
	{Measure, "length", "m", map[string]float64{
		"nm,nanometre,nanometer": 1e-9, "mm,millimetre,millimeter": 1e-3, "cm,centimetre,centimeter": 0.01, "m,metre,meter": 1,
		"km,kilometre,kilometer": 1e3, "inch,inches": 0.0254, "foot,feet,ft": 0.3048, "yard,yd": 0.9144, "mile,mi": 1609.344,
	}},
	{Measure, "area", "m²", map[string]float64{
		"m²,sq m,square metre,square meter": 1, "km²,sq km,square km,square kilometre,square kilometer": 1e6, "hectare,ha": 1e4,
		"square foot,square feet,sq ft": 0.09290304, "square mile,sq mi": 2589988.110336, "acre": 4046.8564224,
	}},
	{Measure, "mass", "g", map[string]float64{
		"µg,μg,mcg,microgram": 1e-6, "mg,milligram": 1e-3, "g,gram": 1, "kg,kilogram,kilo": 1e3, "tonne,metric ton,ton": 1e6,
		"oz,ounce": 28.349523125, "lb": 453.59237,
	}},
	{Measure, "volume", "l", map[string]float64{"ml,millilitre,milliliter": 1e-3, "l,litre,liter": 1, "gallon,gal": 3.785411784}},
	{Measure, "data", "byte", map[string]float64{
		"byte": 1, "KB,kilobyte": 1e3, "MB,megabyte": 1e6, "GB,gigabyte": 1e9, "TB,terabyte": 1e12,
		"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30, "TiB": 1 << 40,
	}},
	{Measure, "data rate", "kbps", map[string]float64{"kbps": 1, "Mbps": 1e3, "Gbps": 1e6}},
	{Measure, "speed", "km/h", map[string]float64{"km/h,kph": 1, "mph": 1.609344}},
	{Measure, "power", "W", map[string]float64{"W,watt": 1, "kW,kilowatt": 1e3, "MW,megawatt": 1e6, "GW,gigawatt": 1e9}},
	{Measure, "energy", "Wh", map[string]float64{"Wh": 1, "kWh": 1e3, "MWh": 1e6}},
	{Measure, "frequency", "Hz", map[string]float64{"Hz,hertz": 1, "kHz": 1e3, "MHz": 1e6, "GHz": 1e9}},
	{Measure, "voltage", "V", map[string]float64{"V,volt": 1, "kV": 1e3}},
	{Measure, "charge", "mAh", map[string]float64{"mAh": 1}},
	{Measure, "degrees", "°C", map[string]float64{"°C,℃,celsius,degrees celsius,degrees c": 1}},
	{Measure, "degrees", "°F", map[string]float64{"°F,℉,fahrenheit,degrees fahrenheit,degrees f": 1}},
}

// currencies gives the signs that may stand on either side of an amount, and
// the names that follow it.
var currencies = []struct{ code, signs, names, or string }{
	{"USD", "$", "dollar,buck", "CAD AUD NZD SGD HKD MXN"}, {"USD", "usd,us$", "us dollar", ""},
	{"EUR", "eur,€", "euro", ""},
	{"GBP", "gbp,£", "pounds sterling,british pound", ""}, {"GBP", "", "pound", "lb"},
	{"JPY", "¥", "", "CNY"}, {"JPY", "jpy", "yen,japanese yen", ""}, {"CNY", "cny,rmb", "yuan,renminbi", ""},
	{"CAD", "cad,c$,ca$", "canadian dollar", ""}, {"AUD", "aud,a$,au$", "australian dollar", ""},
	{"NZD", "nzd,nz$", "", ""}, {"SGD", "sgd,s$", "singapore dollar", ""}, {"HKD", "hkd,hk$", "", ""},
	{"CHF", "chf", "franc,swiss franc", ""}, {"INR", "inr,₹,rs", "rupee", ""}, {"KRW", "krw,₩", "korean won", ""},
	{"BRL", "brl,r$", "reais", ""}, {"MXN", "mxn", "peso", ""}, {"RUB", "₽", "rouble,ruble", ""},
	{"SEK", "sek", "kronor", ""}, {"NOK", "nok", "", ""}, {"DKK", "dkk", "", ""}, {"PLN", "pln,zł", "zloty", ""},
	{"ZAR", "zar", "rand", ""}, {"AED", "aed", "dirham", ""}, {"BTC", "btc,₿", "bitcoin", ""},
}

// Cents and pence are hundredths of these.
var (
	cent  = &unit{name: "USD", kind: Money, system: "USD", factor: 1, or: []string{"EUR", "CAD", "AUD", "NZD"}}
	penny = &unit{name: "GBP", kind: Money, system: "GBP", factor: 1}
)

// units and prefixes map spellings, in lower case and without spaces, to what
// follows an amount and what precedes it.
var units, prefixes = func() (_, _ *words.Table[*unit]) {
	units, prefixes := map[string]*unit{}, map[string]*unit{}
	for _, system := range systems {
		for spellings, factor := range system.factors {
			name, _, _ := strings.Cut(spellings, ",")
			spell(units, spellings, &unit{name: name, kind: system.kind, dimension: system.dimension, system: system.name, factor: factor})
		}
	}
	for _, c := range currencies {
		u := &unit{name: c.code, kind: Money, system: c.code, factor: 1, or: strings.Fields(c.or)}
		spell(units, c.signs+","+c.names, u)
		spell(prefixes, c.signs, u)
	}
	spell(units, "cent,¢", cent)
	spell(units, "pence,penny", penny)
	spell(units, "degree,°", &unit{name: "degree", kind: Measure, dimension: "degrees", system: "degree", factor: 1, or: []string{"°C", "°F"}})
	return words.NewTable(units), words.NewTable(prefixes)
}()

func spell(table map[string]*unit, spellings string, u *unit) {
	for spelling := range strings.SplitSeq(strings.ToLower(strings.ReplaceAll(spellings, " ", "")), ",") {
		if spelling != "" {
			table[spelling] = u
		}
	}
}

func lookUp(spelling string) *unit {
	if u := units.Get(spelling); u != nil || len(spelling) < 3 {
		return u
	}
	return units.Get(strings.TrimSuffix(spelling, "s"))
}

// fillers may stand between a number and its unit: "30 consecutive days".
var fillers = words.List("consecutive full more additional further extra whole straight +")

type unitMatch struct {
	unit *unit
	next int
}

// unitAt reads the unit of a number that ends before i.
func (s *scanner) unitAt(i int) unitMatch {
	if i = s.over(i, '-'); fillers.Get(s.word(i)) {
		i++
	}
	if s.is(i, edge) || s.is(i, digits) || s.is(i-1, '-') && !s.joined(i, letters) {
		return unitMatch{}
	}
	word := s.word(i)
	if s.joined(i+1, '/') && word == "km" && s.word(i+2) == "h" {
		return unitMatch{units.Get("km/h"), i + 3}
	}
	// Two tokens are one unit only if the first is not a stray letter.
	if second := s.over(i+1, '-'); !s.is(second, edge) && (len(word) > 1 || s.joined(second, '²')) {
		if u := lookUp(word + s.word(second)); u != nil {
			return unitMatch{u, second + 1}
		}
	}
	u := lookUp(word)
	switch {
	case u == nil, s.joined(i+1, digits) && u.kind != Duration, s.is(i, letters) && s.joined(i+1, '_'):
		return unitMatch{}
	case !s.is(i, letters) && s.at(i).gap != glued && s.joined(i+1, digits): // the sign of the next amount
		return unitMatch{}
	case len(word) == 1 && s.is(i, letters) && (s.at(i).gap == newLine || s.is(i-1, '-') || s.capital(i) && !strings.Contains("lwv", word)):
		return unitMatch{}
	}
	return unitMatch{u, i + 1}
}

// currencyAt reads a currency that stands before its amount.
func (s *scanner) currencyAt(i int) (*unit, int) {
	word := s.word(i)
	if s.is(i, letters) && s.is(i+1, '$') {
		if u := prefixes.Get(word + "$"); u != nil && s.joined(i+1, '$') {
			return u, i + 2
		}
		if u := prefixes.Get(word); u != nil {
			return u, i + 2
		}
	}
	if u := prefixes.Get(word); u != nil && word == "rs" {
		return u, s.over(i+1, '.')
	} else if u != nil {
		return u, i + 1
	}
	return nil, i
}
