package main

import (
	"cmp"
	"context"
	"encoding/json"
	"runtime"
	"time"

	"github.com/bytedance/sonic"
	experiment "github.com/go-json-experiment/json"
	goccy "github.com/goccy/go-json"

	"github.com/vitrine-go/vitrine/bench/internal/generated"
)

func jsonSection(ctx context.Context, b *bench) error {
	sizes, err := listings(ctx, 2, 100)
	if err != nil {
		return err
	}
	peers := []struct {
		name      string
		unmarshal func([]byte, any) error
	}{
		{"encoding/json", json.Unmarshal},
		{"go-json-experiment", func(data []byte, v any) error { return experiment.Unmarshal(data, v) }},
		{"sonic", sonic.Unmarshal},
		{"sonic, set to match encoding/json", sonic.ConfigStd.Unmarshal},
	}

	b.table("JSON libraries", "CPU time (and bytes allocated) to decode the same answers into structs. vitrine uses goccy/go-json. "+
		"The ratio is how many times cheaper that is.")
	for _, l := range sizes {
		decode := func(unmarshal func([]byte, any) error) contender {
			return plain(func(context.Context, int) error {
				var items []generated.Item
				err := unmarshal(l.json, &items)
				return cmp.Or(err, l.check(items))
			})
		}
		contenders := []contender{decode(goccy.Unmarshal)}
		for _, peer := range peers {
			contenders = append(contenders, decode(peer.unmarshal))
		}
		costs, err := b.pace(runtime.GOMAXPROCS(0), 5, 150*time.Millisecond).compare(ctx, contenders...)
		if err != nil {
			return err
		}
		for i, peer := range peers {
			ours, theirs := costs[0], costs[i+1]
			b.print(row{work: "Decode " + l.label, ours: ours.per(1), peer: peer.name, theirs: theirs.per(1), ratio: over(theirs.cpu, ours.cpu)})
		}
	}
	return nil
}
