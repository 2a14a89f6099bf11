package vitrineotel_test

import (
	"log"
	"os"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineotel"
)

func Example() {
	hook, err := vitrineotel.New(vitrineotel.Config{}) // The global providers.
	if err != nil {
		log.Fatal(err)
	}
	client, err := vitrine.New(vitrine.Config{Token: os.Getenv("WAKE_TOKEN"), Hook: hook})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := hook.Observe(client); err != nil { // Lanes and waiting calls.
		log.Fatal(err)
	}
	defer client.Close()
}
