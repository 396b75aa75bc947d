#include "views/pages/data/examples_panel.h"

#include "core/queries/tasks/task_summary.h"
#include "core/runs/sources.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

constexpr const char* noLabels = "none: these are translations";

}  // namespace

struct ExamplesPanel::Reading {
    Table preview;
    bool byWord;
    std::optional<TaskSummary> summary;
    std::string problem;  ///< Why there is no summary.
};

ExamplesPanel::ExamplesPanel(Session& session) : session_(session) {
    QHBoxLayout* controls = makeFlow({});
    for (const auto& [setting, label] : {std::pair<std::string, const char*>{"text-column", "Text"},
                                         {"second-column", "Second text"},
                                         {"label-column", "Label"},
                                         {"header", "Header"}}) {
        choices_[setting] = makeCombo(label, [this, key = setting](const std::string& value) {
            Json changes{{key, value == noLabels || value.empty() ? Json() : Json(value)}};
            if (key == "label-column") changes["translations"] = value == noLabels ? Json(true) : Json();
            if (key == "header")
                changes.update({{"text-column", nullptr}, {"second-column", nullptr}, {"label-column", nullptr}});
            Q_EMIT chosen(changes);
        });
        choices_[setting]->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        controls->addWidget(choices_[setting]);
    }
    controls->addWidget(makeButton("Train on this", "link", [this] {
        Q_EMIT session_.navigate(
            {"train",
             {},
             {},
             {{"model", translations_ ? "translator" : "probe"}, {"corpus", source_}, {"settings", given_}}});
    }));
    controls->addWidget(
        tune_ = makeButton("Tune on this", "link", [this] {
            Q_EMIT session_.navigate(
                {"tasks", {}, {}, {{"tab", "setup"}, {"form", {{"corpus", source_}, {"settings", given_}}}}});
        }));
    rowsCard_->addBelow(wrapLayout(controls));
    setLayout(sharedRow({rowsCard_, labelsCard_}, {5, 2}));
}

void ExamplesPanel::ask(const std::string& source, const Json& given) {
    source_ = source;
    given_ = given;
    if (!rowsCard_->hasLoaded({source, given})) labelsCard_->showMessage({});
    rowsCard_->load(
        {source, given},
        [folder = session_.folder(), source, given](const Progress& progress) {
            const TaskFile file(readTaskSource(folder, source, "utf-8", progress), given,
                                valueOr(given, "translations", false));
            Reading reading{file.preview(200), file.sheet().byWord};
            reading.problem = failureOf([&] { reading.summary.emplace(file); }).value_or("");
            return reading;
        },
        [this](const Reading& reading) { present(reading); });
}

void ExamplesPanel::present(const Reading& reading) {
    const std::optional<TaskSummary>& summary = reading.summary;
    const Json columns = summary ? summary->chosen : given_;
    translations_ = summary ? summary->kind == Dataset::Kind::Translations : valueOr(given_, "translations", false);
    tune_->setVisible(!translations_);
    for (const auto& [setting, combo] : choices_) {
        const QString prefix = combo->accessibleName() + ": ";
        std::vector<Option> options{setting == "second-column" ? Option{"0", prefix + "none"}
                                                               : Option{"", prefix + "the likeliest"}};
        for (const std::string& name : setting == "header" ? Words{"yes", "no"} : reading.preview.columns)
            options.push_back({name, prefix + qString(name)});
        if (setting == "label-column" && !reading.byWord) options.push_back({noLabels, prefix + noLabels});
        showOptions(combo, options,
                    setting == "label-column" && translations_
                        ? noLabels
                        : valueOr<std::string>(setting == "header" ? given_ : columns, setting, ""));
        combo->setVisible(!reading.byWord || setting == "text-column" || setting == "label-column");
    }
    rows_->setTable(reading.preview);
    const Builtin* builtin = findBuiltinCorpus(source_);
    rowsCard_->setCaption(
        qString((summary ? summary->describe() + ' ' : "") + (builtin != nullptr ? builtin->credit : "")));
    rowsCard_->setNote(qString(summary ? join(summary->warnings, " ") : reading.problem),
                       summary ? "warning" : "error");
    labelsCard_->setVisible(summary && !summary->labels.empty());
    if (!summary) return;
    labelsCard_->showFigure();
    labels_->setTable(summary->labelTable());
}

}  // namespace lexiscope
