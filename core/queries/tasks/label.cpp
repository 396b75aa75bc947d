#include "core/queries/tasks/label.h"

#include "core/base/text_reader.h"
#include "core/formats/task_file.h"
#include "core/runs/sources.h"

namespace lexiscope {
namespace {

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

/// A card has two fields. The second counts only if the task takes more than one text, and choices have "|" between
/// them.
Words textsOfFields(const LabelSet& labels, const std::string& first, const std::string& second) {
    Words texts{first};
    if (exampleTexts(labels.kind).size() > 1 || labels.takes(Dataset::Kind::Pairs)) {
        for (const std::string_view each :
             labels.kind == Dataset::Kind::Choices ? split(second, '|') : std::vector<std::string_view>{second}) {
            if (!trimmed(each).empty()) texts.emplace_back(trimmed(each));
        }
    }
    return trimmed(first).empty() && texts.size() == 1 ? exampleTexts(labels.kind) : texts;
}

}  // namespace

Signature Labels::signature() {
    return {"label",
            "Give a task model's answer for a text, or for each row of a file.",
            {Labeller::capability},
            {runArgument(),
             {"TEXT", "The text; or a pair, a question and its passage, or a text and its choices.", false, true}},
            Declaration{epochOption(), textOption("file", "A table of texts, or plain text with one on each line."),
                        textOption("out", "Write that file's rows and their labels here, as CSV."), encodingSetting()} +
                taskFileDeclaration()};
}

Labels::Labels(QueryContext& context) : texts(context.request.arguments) {
    if (texts.empty() != context.has("file")) throw UsageError("Give a text to label, or else --file.");
    const auto model = context.model<Labeller>();
    labels = model->labels();
    if (texts.empty()) {
        const Corpus corpus = readTaskSource(context.cache.workspace(), context.options.text("file"),
                                             context.options.text("encoding"), context.progress);
        const Path out = context.options.text("out");
        requireWritableExtension(out);
        if (exists(out) && exists(Path(corpus.source)) && equivalent(out, corpus.source))
            throw UsageError("--out would overwrite the file that is being labelled. Give it another name.");
        file.emplace(context.run(), *model, corpus, context.givenAmong(taskFileDeclaration()), context.progress);
        return;
    }
    if (context.request.exploring)
        context.request.arguments = texts = textsOfFields(labels, context.argument(), context.argument(1));
    if (!context.request.exploring || texts.size() >= exampleTexts(labels.kind).size()) typed.emplace(*model, texts);
}

Report Labels::report(QueryContext& context) const {
    if (typed) return {typed->json(), typed->table().toText(), warningIfAny(typed->notice)};
    const auto& [table, warnings] = file.value();
    const std::string out = context.options.text("out");
    if (out.empty()) return {{{"results", table.toJson()}, {"warnings", warnings}}, table.toCsv(), warnings};
    writeFile(out, table.toCsv());
    return {{{"path", out}, {"warnings", warnings}}, out + '\n', warnings};
}

}  // namespace lexiscope
