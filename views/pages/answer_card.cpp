#include "views/pages/answer_card.h"

#include <cmath>

#include "core/queries/tasks/label.h"
#include "core/queries/tasks/typed_labels.h"
#include "core/queries/words/scores.h"

namespace lexiscope {
namespace {

QString secondNameOf(const LabelSet& labels) {
    using enum Dataset::Kind;
    return labels.kind == Spans     ? "The passage"
           : labels.kind == Choices ? "The choices, with | between them"
           : labels.kind == Pairs   ? "The second text"
           : labels.takes(Pairs)    ? "A second text, if the model is for pairs"
                                    : "";
}

}  // namespace

void AnswerCard::showLabels(const Inquiry& inquiry, const Run& run, const std::string& name, const std::string& text) {
    setTitle(qString("Labels from " + inQuotes(name)));
    ask<Labels>(inquiry.requestAbout({run}, {text, inquiry.choice("second")}), [this, colour = run.colour,
                                                                                example = trimmed(text).empty()](
                                                                                   const Answer<Labels>& found) {
        secondName_ = secondNameOf(found->labels);
        Q_EMIT kindKnown();
        if (!found->typed)
            return showMessage("This task needs more than one text. Type " + secondName_.toLower() + " too.");
        const TypedLabels& labels = *found->typed;
        TokenRow row{.heading = example ? qString("For example: " + join(found->texts, " | ")) : "", .bare = !example};
        for (const TypedLabels::Answer& answer : labels.answers) {
            const bool number = std::isnan(answer.probability);
            const QString probability = number ? QString() : QString::number(answer.probability, 'f', 2);
            row.tiles.push_back({labels.byWord ? answer.text : answer.label,
                                 labels.byWord ? qString(answer.label) + ' ' + probability : probability,
                                 answer.label == "O" ? -1 : colour, number ? 0.5 : 0.6 * answer.probability});
        }
        setCaption(labels.byWord ? "Each word with its label and that label's probability · only labels seen in "
                                   "training can be predicted"
                                 : "Most probable first · it labels any text, even one that is nothing like its task");
        setNote(qString(labels.notice), "warning");
        strip_->setRows({row});
        strip_->table = [table = labels.table()] { return table; };
    });
}

}  // namespace lexiscope
