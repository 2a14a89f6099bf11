package vitrineredis_test

import (
	"log"
	"os"

	"github.com/redis/go-redis/v9"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineredis"
)

func ExampleNew() {
	options, err := redis.ParseURL(os.Getenv("REDIS_URL"))
	if err != nil {
		log.Fatal("REDIS_URL is not a Redis URL") // err may quote its password.
	}
	rdb := redis.NewClient(options)

	client, err := vitrine.New(vitrine.Config{
		Token:       os.Getenv("WAKE_TOKEN"),
		Coordinator: vitrineredis.New(rdb),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer rdb.Close()
	defer client.Close()
}

func ExampleNew_cluster() {
	rdb := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{"redis-1:6379", "redis-2:6379"}})

	client, err := vitrine.New(vitrine.Config{Token: os.Getenv("WAKE_TOKEN"), Coordinator: vitrineredis.New(rdb)})
	if err != nil {
		log.Fatal(err)
	}
	defer rdb.Close()
	defer client.Close()
}
