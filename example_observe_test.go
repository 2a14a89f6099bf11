package vitrine_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"

	"github.com/vitrine-go/vitrine"
)

func askShopTwice(ctx context.Context, client *vitrine.Client) {
	for range 2 {
		if err := client.Do(ctx, vitrine.Request{Query: "query Shop { shop { name } }"}, nil); err != nil {
			log.Fatal(err)
		}
	}
}

func ExampleClient_Stats() {
	ctx, client := mockClient(nil)
	defer client.Close()
	askShopTwice(ctx, client)

	stats := client.Stats()
	fmt.Printf("calls=%d requests=%d cached=%d throttled=%d\n", stats.Calls, stats.Requests, stats.CacheHits, stats.Throttled)
	// Output: calls=2 requests=1 cached=1 throttled=0
}

type callPrinter struct{}

func (callPrinter) CallStarted(ctx context.Context, _ vitrine.Operation) context.Context { return ctx }

func (callPrinter) CallEnded(_ context.Context, call vitrine.CallInfo) {
	fmt.Println("call", call.Operation.Name, "from", call.Origin)
}

func (callPrinter) RequestEnded(request vitrine.RequestInfo) {
	fmt.Println("request with status", request.StatusCode)
}

func ExampleHook() {
	ctx, client := mockClient(callPrinter{}) // As Config.Hook.
	defer client.Close()
	askShopTwice(ctx, client)
	// Output:
	// request with status 200
	// call Shop from api
	// call Shop from cache
}

func ExampleServerTiming() {
	_, client := mockClient(nil)
	defer client.Close()
	var handler http.Handler = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		askShopTwice(r.Context(), client)
	})

	handler = vitrine.ServerTiming(handler)
	handler = vitrine.Middleware(vitrine.FromPeer())(handler)

	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/", nil))
	withoutTimes := regexp.MustCompile(`wake\d;desc="[^"]*"`)
	fmt.Println(withoutTimes.FindAllString(response.Header().Get("Server-Timing"), -1))
	// Output: [wake1;desc="Shop (api)" wake2;desc="Shop (cache)"]
}

func ExampleWarnOfSerialCalls() {
	mux := http.NewServeMux()

	var handler http.Handler = mux
	if os.Getenv("APP_ENV") == "development" {
		handler = vitrine.WarnOfSerialCalls(slog.Default())(handler)
	}
	handler = vitrine.Middleware(vitrine.FromPeer())(handler)
	http.Handle("/", handler)
}
