package main

import (
	"context"
	"encoding/json"
	"log"
	"log/slog"
	"net/netip"
	"os"
	"os/exec"
	"time"

	"github.com/Khan/genqlient/graphql"
	"github.com/go-redis/redis_rate/v10"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineredis"
)

// replicaVariable holds a job, in the environment of a copy of this program that is to run it.
const replicaVariable = "VITRINE_BENCH_REPLICA"

// A replicaKind is how a replica paces its calls.
type replicaKind string

const (
	coordinated   replicaKind = "vitrine"
	uncoordinated replicaKind = "vitrine with no coordinator"
	redisRate     replicaKind = "the recipe on redis_rate"
)

type replicaJob struct {
	Kind            replicaKind
	Endpoint, Redis string
	Interval        time.Duration
	Crowd           crowd
	Start           time.Time
}

// spread divides each visitor's calls among the replicas, and runs them.
func (j replicaJob) spread(ctx context.Context) (tally, error) {
	self, err := os.Executable()
	if err != nil {
		return tally{}, err
	}
	j.Start = time.Now().Add(j.Interval)
	var tallies [replicaCount]tally
	err = atOnce(replicaCount, func(i int) error {
		share := j
		share.Crowd.Each = (j.Crowd.Each + i) / replicaCount
		job, err := json.Marshal(share)
		if err != nil {
			return err
		}
		command := exec.CommandContext(ctx, self)
		command.Env, command.Stderr = append(os.Environ(), replicaVariable+"="+string(job)), os.Stderr
		output, err := command.Output()
		if err != nil {
			return err
		}
		return json.Unmarshal(output, &tallies[i])
	})
	if err != nil {
		return tally{}, err
	}
	var sum tally
	for _, t := range tallies {
		sum.Completed, sum.RateLimited = sum.Completed+t.Completed, sum.RateLimited+t.RateLimited
	}
	return sum, expect("calls", sum.Completed+sum.RateLimited, j.Crowd.calls())
}

// exitIfReplica runs the job in the environment, if there is one, prints its tally and exits.
func exitIfReplica() {
	text, found := os.LookupEnv(replicaVariable)
	if !found {
		return
	}
	var job replicaJob
	if err := json.Unmarshal([]byte(text), &job); err != nil {
		log.Fatal("replica: ", err)
	}
	if err := job.run(context.Background()); err != nil {
		log.Fatal("replica: ", err)
	}
	os.Exit(0)
}

func (j replicaJob) run(ctx context.Context) error {
	client, err := j.client(ctx)
	if err != nil {
		return err
	}
	time.Sleep(time.Until(j.Start))
	ended, err := j.Crowd.visit(ctx, client)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(ended)
}

func (j replicaJob) client(ctx context.Context) (graphql.Client, error) {
	to, rdb := api{endpoint: j.Endpoint, interval: j.Interval}, newRedisClient(j.Redis)
	if err := rdb.Ping(ctx).Err(); err != nil {
		return nil, err
	}
	config := to.config()
	switch j.Kind {
	case redisRate:
		return recipeWith(to, waitOn(redis_rate.NewLimiter(rdb), j.Interval)), nil
	case coordinated:
		config.Coordinator = vitrineredis.New(rdb)
	case uncoordinated:
		config.Logger = slog.New(slog.DiscardHandler) // It rightly warns of the 429s.
	}
	client, err := vitrine.New(config)
	return viaDo{client}, err
}

// waitOn asks redis_rate until it allows the visitor's request.
func waitOn(limiter *redis_rate.Limiter, interval time.Duration) func(context.Context, netip.Addr) error {
	return func(ctx context.Context, visitor netip.Addr) error {
		for {
			result, err := limiter.Allow(ctx, visitor.String(), oneEvery(interval))
			if err != nil || result.Allowed > 0 {
				return err
			}
			time.Sleep(result.RetryAfter)
		}
	}
}
