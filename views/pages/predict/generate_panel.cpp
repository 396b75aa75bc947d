#include "views/pages/predict/generate_panel.h"

#include "core/analysis/generation.h"
#include "core/jobs/run_text.h"

namespace lexiscope {

GeneratePanel::GeneratePanel()
    : form_(new SettingsForm(
          [this](const std::string& name, const std::string& text) { Q_EMIT settingChosen(name, text); })) {
    form_->setDeclaration(generationDeclaration());
    auto* settings = new Card("Sampling");
    settings->setCaption("How each token is drawn");
    settings->addBelow(form_, 1);
    settings->addBelow(
        makeButton("Draw again", "primary", [this] { Q_EMIT settingChosen("seed", std::to_string(seed_ + 1)); }));
    textCard_->setCaption(
        "Highlighted tokens lie in a span of 6 words (or 30 characters) that is copied from one sentence of the "
        "training text");
    QHBoxLayout* row = makeRow({settings, textCard_}, 14);
    row->setStretch(0, 1);
    row->setStretch(1, 3);
    setLayout(row);
}

void GeneratePanel::ask(const Prompt& prompt, const Json& given) {
    form_->setValues(given);
    seed_ = parseNumber<int64_t>(settingText(given.value("seed", Json(1)))).value_or(0);
    textCard_->load(
        {prompt.key(), given},
        [prompt, given](const Progress& progress) {
            const Settings settings(generationDeclaration(), given);
            Workspace workspace(prompt.library->workspace());
            std::vector<TokenRow> rows;
            for (const Run& run : prompt.runs) {
                const auto model = prompt.modelOf(run);
                Generation made = generate(*model, prompt.text, settings, progress);
                markCopied(made, trainingText(workspace, run, *model, progress), copiedLength(model->lexicon()));
                const std::string copied =
                    run.corpora.empty()
                        ? "its training text is unknown"
                        : fmt::format("{} of {} copied", std::ranges::count(made.copied, true), made.tokens.size());
                TokenRow& row = rows.emplace_back(TokenRow{qString(run.name + " · " + copied), {}});
                for (size_t i = 0; i < made.tokens.size(); ++i)
                    row.tiles.push_back(
                        {std::string(model->lexicon().name(made.tokens[i])), {}, run.colour, made.copied[i] ? 0.8 : 0});
            }
            return rows;
        },
        [this](std::vector<TokenRow> rows) { text_->setRows(std::move(rows)); });
}

}  // namespace lexiscope
