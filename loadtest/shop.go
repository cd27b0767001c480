package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The checks are measured on an invented shop: a page of policies for each product, and a
// leaflet that disagrees with it on each topic, in a figure or in words.
var products = strings.Fields(`kettle toaster blender heater printer camera bicycle tent drill lamp
	monitor speaker freezer mattress scooter telescope router keyboard lawnmower dishwasher`)

// topic is one section of every page. ITEM stands for the product.
type topic struct{ heading, text, leaflet, asks, says string }

func (t topic) passage(product string) string  { return strings.ReplaceAll(t.text, "ITEM", product) }
func (t topic) question(product string) string { return strings.ReplaceAll(t.asks, "ITEM", product) }

// claim rewords the passage, so that the model has to read it.
func (t topic) claim(product string) string { return strings.ReplaceAll(t.says, "ITEM", product) }

var topics = []topic{
	{
		"Returns",
		"You can return the ITEM within 14 days of delivery for a full refund. It should be clean and complete, with its manual and every accessory that came in the box. " +
			"Start a return from the order page, print the label, and take the parcel to any post office or to one of our shops. " +
			"We inspect each ITEM when it reaches the warehouse, and write to you if something is missing. " +
			"The refund goes to the card or account that paid for the order, and your bank may take a few days to show it.",
		"You can return the ITEM within 30 days of delivery.",
		"How many days do I have to return the ITEM?",
		"Customers who send the ITEM back within 14 days of delivery get a full refund to their card",
	},
	{
		"Warranty",
		"The warranty of the ITEM covers accidental damage. It also covers faults in materials and workmanship for two years from the day of purchase. " +
			"Keep your receipt or your order number, because the repair centre asks for it before any work begins. " +
			"If the ITEM cannot be mended, we replace it with the same model or the nearest one that we still sell. " +
			"A replacement carries the rest of the original warranty. Parts that wear out in ordinary use are sold separately on the spares page, with instructions for fitting them.",
		"The warranty of the ITEM does not cover accidental damage.",
		"Does the warranty of the ITEM cover accidental damage?",
		"If a ITEM cannot be mended, the shop replaces it with the same or the nearest model under the warranty",
	},
	{
		"Delivery",
		"Delivery of the ITEM costs $8 to any mainland address. Orders that are placed before noon leave the warehouse on the same working day, and the carrier sends a message with a time slot on the morning of delivery. " +
			"Someone must be at home to sign for the ITEM. If nobody answers, the driver takes the parcel to a collection point nearby, where it waits for a week. " +
			"Deliveries to islands take longer, and the checkout shows the date before you pay. You can change the address until the order has been packed.",
		"Delivery of the ITEM costs $12.",
		"How much does delivery of the ITEM cost?",
		"The shop charges $8 to deliver the ITEM to a mainland address, and someone has to sign for it",
	},
	{
		"Payment",
		"You can pay for the ITEM in instalments. Choose the plan at the checkout, and our credit partner gives its decision within a minute. " +
			"The first instalment is taken when the order ships, and the others on the same date in each following month. " +
			"We also accept debit cards, credit cards, bank transfers and gift cards, which can be combined in one order. " +
			"The invoice for the ITEM arrives by email and stays in your account. Businesses can add a tax number and a purchase order reference before they confirm.",
		"You cannot pay for the ITEM in instalments.",
		"Can I pay for the ITEM in instalments?",
		"With a plan, the first instalment for the ITEM is charged when the order ships and the others monthly",
	},
	{
		"Repairs",
		"A repair of the ITEM takes 10 working days. Book it online, describe the fault in a few words, and add a photograph if the damage can be seen. " +
			"Our technicians send an estimate for any work that the warranty leaves out, and wait for your approval before they begin. " +
			"If you decline the estimate, the ITEM comes back to you as it was, and you pay only the postage. " +
			"Repairs use the maker's own parts. Please remove your belongings and any personal data before you hand the parcel to the carrier.",
		"A repair of the ITEM takes 5 working days.",
		"How long does a repair of the ITEM take?",
		"Technicians wait for your approval of an estimate before they begin work on the ITEM outside the warranty",
	},
	{
		"Recycling",
		"We collect your old ITEM for free. Tick the box at the checkout, and the driver takes it away when the new one arrives. " +
			"It must be empty, dry and unplugged, and stand near the door, since drivers do not take anything apart. " +
			"Working items are tested and given to local charities, and the rest go to a licensed recycler who recovers the metal and plastic. " +
			"You can also bring an old ITEM to any of our shops during opening hours, whether or not you bought it from us, and without buying anything new.",
		"We do not collect your old ITEM for free.",
		"Do you collect my old ITEM for free?",
		"An old ITEM that still works is tested and donated to local charities, while the rest are sent to a recycler",
	},
}

// writeShop returns the folder of documents.
func (s *suite) writeShop() (string, error) {
	dir := filepath.Join(s.dir, "shop")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	for _, product := range products {
		page, leaflet := "# The "+product+"\n", "# Leaflet: the "+product+"\n"
		for _, t := range topics {
			_, rest, _ := strings.Cut(t.text, ". ")
			page += "\n## " + t.heading + "\n\n" + t.text + "\n"
			leaflet += "\n## " + t.heading + "\n\n" + t.leaflet + " " + rest + "\n"
		}
		for name, text := range map[string]string{product + ".md": page, product + "-leaflet.md": leaflet} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(text, "ITEM", product)), 0o600); err != nil {
				return "", err
			}
		}
	}
	return dir, nil
}

// question goes through the topics and the products, so that no cache has seen it.
func question(i int) string {
	return topics[i%len(topics)].question(products[(i+i/len(topics))%len(products)])
}

// citedAnswer has a claim for each topic, in tokens of one word. Its product and its last topic change with n.
func citedAnswer(n int) (tokens, sources []string) {
	product := products[n%len(products)]
	for i := range topics {
		t := topics[(i+n)%len(topics)]
		for word := range strings.FieldsSeq(fmt.Sprintf("%s [%d].", t.claim(product), i+1)) {
			tokens = append(tokens, " "+word)
		}
		sources = append(sources, t.passage(product))
	}
	return tokens, sources
}

// streamRequest asks an agent. With no sources, it retrieves its own.
func streamRequest(agent, question string, sources []string) []byte {
	request := map[string]any{"model": "agent:" + agent, "stream": true, "messages": []map[string]string{{"role": "user", "content": question}}}
	if sources != nil {
		request["plumbline"] = map[string]any{"sources": sources}
	}
	body, _ := json.Marshal(request) // Strings always encode.
	return body
}
