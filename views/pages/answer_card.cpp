#include "views/pages/answer_card.h"

#include <cmath>

#include "core/queries/tasks/typed_labels.h"

namespace lexiscope {
namespace {

struct TypedAnswer {
    QString secondName;
    Words texts;
    std::optional<TypedLabels> labels;
};

Words exampleTexts(Dataset::Kind kind) {
    switch (kind) {
        case Dataset::Kind::Pairs: return {"A man is playing a guitar.", "Someone plays an instrument."};
        case Dataset::Kind::Spans: return {"What lies under the bridge?", "The old bridge crosses a narrow river."};
        case Dataset::Kind::Choices:
            return {"The street was wet. What was the cause?", "It had rained.", "The sun shone."};
        case Dataset::Kind::Tokens: return {"The train from Paris reaches Vienna at noon."};
        default: return {"a small and lovely bird that sings at night"};
    }
}

TypedAnswer typedAnswer(const Labeller& model, const std::string& text, const std::string& second) {
    using enum Dataset::Kind;
    const Dataset::Kind kind = model.labels().kind;
    TypedAnswer answer{kind == Spans                 ? "The passage"
                       : kind == Choices             ? "The choices, with | between them"
                       : kind == Pairs               ? "The second text"
                       : model.labels().takes(Pairs) ? "A second text, if the model is for pairs"
                                                     : "",
                       {text}};
    const bool seconded = !answer.secondName.isEmpty() && !trimmed(second).empty();
    for (const std::string_view each : kind == Choices ? split(second, '|') : std::vector<std::string_view>{second}) {
        if (seconded && !trimmed(each).empty()) answer.texts.emplace_back(trimmed(each));
    }
    if (trimmed(text).empty() && !seconded) answer.texts = exampleTexts(kind);
    if (answer.texts.size() >= exampleTexts(kind).size()) answer.labels.emplace(model, answer.texts);
    return answer;
}

}  // namespace

void AnswerCard::ask(const std::shared_ptr<ModelCache>& cache, const Run& run, const std::string& name,
                     const std::string& text, const std::string& second) {
    setTitle(qString("Labels from " + inQuotes(name)));
    load(
        {run.id, run.colour, run.weights, text, second},
        [=](const Progress&) { return typedAnswer(*cache->model<Labeller>(run, run.weights), text, second); },
        [this, colour = run.colour, example = trimmed(text).empty()](const TypedAnswer& given) {
            secondName_ = given.secondName;
            texts_ = given.texts;
            Q_EMIT kindKnown();
            if (!given.labels)
                return showMessage("This task needs more than one text. Type " + secondName_.toLower() + " too.");
            const TypedLabels& labels = *given.labels;
            TokenRow row{.heading = example ? qString("For example: " + join(texts_, " | ")) : "", .bare = !example};
            for (const TypedLabels::Answer& answer : labels.answers) {
                const bool number = std::isnan(answer.probability);
                const QString probability = number ? QString() : QString::number(answer.probability, 'f', 2);
                row.tiles.push_back({labels.byWord ? answer.text : answer.label,
                                     labels.byWord ? qString(answer.label) + ' ' + probability : probability,
                                     answer.label == "O" ? -1 : colour, number ? 0.5 : 0.6 * answer.probability});
            }
            setCaption(labels.byWord
                           ? "Each word with its label and that label's probability · it can only choose "
                             "among the labels that it was taught"
                           : "The likeliest first · it answers any text, even one that is nothing like its task");
            setNote(qString(labels.notice), "warning");
            strip_->setRows({row});
            strip_->table = [table = labels.table()] { return table; };
        });
}

}  // namespace lexiscope
