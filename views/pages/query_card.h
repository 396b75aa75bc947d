#pragma once

#include "core/eval/word_query.h"
#include "core/store/run_groups.h"
#include "views/pages/inquiry.h"
#include "views/widgets/card.h"

namespace lexiscope {

/// One run's answer, on a card that shows several runs side by side.
template <typename Query>
struct Attempt {
    Run run;
    Answer<Query> answer;  ///< Null if the run failed to answer.
    std::string failure;
    std::optional<UnknownWord> unknown;  ///< Set if the failure was an out-of-vocabulary word.
};

/// Returns a short title for each run: its name, or what tells it from the others of its sweep.
template <typename Query>
Words titlesOf(const std::vector<Attempt<Query>>& attempts) {
    Words names;
    for (const Attempt<Query>& attempt : attempts) names.push_back(attempt.run.name);
    return whatDiffers(names);
}

/// A card that shows the answer to a query. It asks again only when the request's key changes, and its commands are
/// those of the requests that were answered, so the two cannot drift apart.
class QueryCard : public Card {
public:
    using Card::Card;

    /// Answers the request in the background, and calls `show(answer)`. It calls `show` again, with the same answer,
    /// when the theme, a display option or `look` changes.
    template <typename Query, typename Show>
    void ask(const CardRequest& request, Show show, const Json& look = {}) {
        const auto work = [](std::vector<CardRequest>& own, const Progress& progress) {
            return answer<Query>(*own[0].cache, own[0], progress);
        };
        compute<Query>({request}, {}, work, std::move(show), look);
    }

    /// Works like ask(), with one request for each run. One run's failure does not stop the others. Requests without
    /// arguments use the example that the first request's query chose.
    template <typename Query, typename Show>
    void askEach(const std::vector<CardRequest>& requests, Show show, const Json& look = {}) {
        const auto work = [](std::vector<CardRequest>& own, const Progress& progress) {
            std::vector<Attempt<Query>> attempts;
            for (CardRequest& request : own) {
                if (request.arguments.empty()) request.arguments = own[0].arguments;
                Attempt<Query>& attempt = attempts.emplace_back(request.runs.front());
                attempt.failure = failureOfOneRun(
                    [&] { attempt.answer = answer<Query>(*request.cache, request, progress); }, attempt.unknown);
            }
            return attempts;
        };
        compute<Query>(requests, {}, work, std::move(show), look);
    }

    /// Works like ask(), for a card that also prepares its drawing in the background. `work(requests, progress)`
    /// answers the requests, and its result is passed to `show`. `inputs` holds whatever else that result depends on.
    template <typename Query, typename Work, typename Show>
    void compute(const std::vector<CardRequest>& requests, const Json& inputs, Work work, Show show,
                 const Json& look = {}) {
        using Drawing = std::invoke_result_t<Work, std::vector<CardRequest>&, const Progress&>;
        start(
            signatureOf<Query>(), requests, inputs, look,
            [work](std::vector<CardRequest>& own, const Progress& progress) {
                return std::make_shared<const Drawing>(work(own, progress));
            },
            [show](const void* drawing) { show(*static_cast<const Drawing*>(drawing)); });
    }

    /// Adds to the card's commands the display options that `show` chose, such as the selected cell.
    void setDisplayed(const Json& options);

private:
    using Compute = std::function<std::shared_ptr<const void>(std::vector<CardRequest>&, const Progress&)>;

    /// Runs `work` and returns its error message, if any. Errors that concern the whole card, such as cancellation, are
    /// rethrown.
    static std::string failureOfOneRun(const std::function<void()>& work, std::optional<UnknownWord>& unknown);
    void start(const Signature& signature, const std::vector<CardRequest>& requests, const Json& inputs,
               const Json& look, Compute work, std::function<void(const void*)> show);
    void present();

    const Signature* signature_ = nullptr;
    std::function<void(const void*)> show_;
    Json display_;
    Json look_;
    std::vector<CardRequest>
        answered_;  ///< The requests behind the current answer, with the defaults that the query filled in.
    std::shared_ptr<const void> drawing_;
};

}  // namespace lexiscope
