#include "views/pages/predict/generate_panel.h"

#include "core/api/attention.h"
#include "views/pages/starter.h"
#include "views/widgets/fitting_scroll_area.h"

namespace lexiscope {
namespace {

bool predictsText(const Run& run) {
    return hasCapability(run, CausalLm::capability) && run.status == Status::Finished;
}

std::string suitableDecoder(const Run& run, const std::string& chosen) {
    const bool fills = chosen == "parallel" || chosen == "mask-predict";
    if (hasCapability(run, MaskedLm::capability)) return fills ? chosen : "mask-predict";
    const bool checks = hasCapability(run, CausalLm::capability) && hasCapability(run, Attention::capability);
    return fills ? "sample" : chosen == "blockwise" && !checks ? "greedy" : chosen;
}

/// The settings that matter to some decoders.
Declaration settingsFor(const std::set<std::string>& decoders) {
    std::vector<std::string> names{"tokens"};
    if (decoders.contains("mask-predict")) names.emplace_back("passes");
    if (decoders.contains("blockwise")) names.emplace_back("block");
    if (decoders.size() > decoders.count("greedy") + decoders.count("blockwise"))
        names.insert(names.end(), {"samples", "temperature", "top-k", "top-p", "seed"});
    return only(generationDeclaration(), names);
}

}  // namespace

GeneratePanel::GeneratePanel(Session& session)
    : session_(session),
      form_(new SettingsForm(
          [this](const std::string& name, const std::string& text) { Q_EMIT settingChosen(name, text); })),
      decoder_(makeCombo("Decoder", [this](const std::string& name) { Q_EMIT settingChosen("decoder", name); })),
      draft_(makeCombo("Guesser", [this](const std::string& id) { Q_EMIT settingChosen("draft", id); })),
      judge_(makeCombo("Judge", [this](const std::string& id) { Q_EMIT settingChosen("judge", id); })) {
    judge_->setToolTip("The separate model under which the text's perplexity is taken");
    decoder_->setToolTip(plainTip(qString(generationDeclaration().front().help)));
    form_->addFixedRow("Decoder", decoder_);
    form_->addFixedRow("Guesser", draft_);
    form_->addFixedRow("Judge", judge_);
    auto* action = new BackgroundAction(session);
    auto* settings = new Card("Decoding");
    settings->addBelow(new FittingScrollArea(form_), 1);
    settings->addBelow(
        makeButton("Draw again", "primary", [this] { Q_EMIT settingChosen("seed", std::to_string(seed_ + 1)); }));
    QPushButton* wordings = makeButton(wordingsOffer().label, "link",
                                       [&session, action] { acceptOffer(session, *action, wordingsOffer()); });
    wordings->setToolTip(
        "A tiny masked model and a causal one, to see parallel decoding mix two ways of saying one thing");
    settings->addBelow(wordings);
    settings->addBelow(action);
    replay_->lead({costsCard_, samplesCard_});
    auto* column = new QVBoxLayout;
    column->setSpacing(14);
    column->addLayout(sharedRow({replay_, samplesCard_}, {3, 5}), 5);
    column->addWidget(costsCard_, 3);
    setLayout(sharedRow({settings, wrapLayout(column)}, {2, 5}));
}

std::optional<Run> GeneratePanel::judgeFor(const Prompt& prompt, const Json& choices) const {
    if (choices.contains("judge")) {
        const Run* chosen = session_.run(valueOr<std::string>(choices, "judge", ""));
        return chosen != nullptr ? std::optional(*chosen) : std::nullopt;
    }
    for (const Run& run : session_.runs()) {
        const bool separate = std::ranges::count(prompt.runs, run.id, &Run::id) == 0;
        if (separate && predictsText(run) && !run.corpora.empty() && run.corpora == prompt.runs.front().corpora)
            return run;
    }
    return std::nullopt;
}

DecodeRequest GeneratePanel::requestFor(const Prompt& prompt, const Run& run, const Json& choices) const {
    const std::string decoder = suitableDecoder(run, valueOr<std::string>(choices, "decoder", "sample"));
    DecodeRequest request{run,
                          prompt.text,
                          declaredAmong(settingsFor({decoder}), choices),
                          std::nullopt,
                          judgeFor(prompt, choices),
                          prompt.alphaFor(run)};
    request.given["decoder"] = decoder;
    const Run* draft = session_.run(valueOr<std::string>(choices, "draft", ""));
    if (draft != nullptr && decoder == "blockwise") request.draft = *draft;
    return request;
}

void GeneratePanel::showChoices(const Prompt& prompt, const Json& choices) {
    std::set<std::string> decoders;
    for (const Run& run : prompt.runs)
        decoders.insert(suitableDecoder(run, valueOr<std::string>(choices, "decoder", "sample")));
    const Declaration& shown = forms_.try_emplace(decoders, settingsFor(decoders)).first->second;
    form_->setDeclaration(shown);
    Json values = usualDecoding(prompt.runs.front());
    values.update(declaredAmong(shown, choices));
    form_->setValues(values);
    seed_ = parseNumber<int64_t>(settingText(choices.value("seed", Json(1)))).value_or(0);

    std::vector<Option> options;
    for (const std::string& name : generationDeclaration().front().choices) options.push_back({name, qString(name)});
    showOptions(decoder_, options, valueOr(choices, "decoder", suitableDecoder(prompt.runs.front(), "sample")));
    options = {{"", "None"}};
    for (const Run& run : session_.runs()) {
        if (predictsText(run)) options.push_back({run.id, qString(run.name)});
    }
    showOptions(judge_, options, judgeFor(prompt, choices).value_or(Run()).id);
    options.front().label = "Text so far";
    showOptions(draft_, options, valueOr<std::string>(choices, "draft", ""));
    form_->relabel(draft_, decoders.contains("blockwise") ? "Guesser" : "");
}

void GeneratePanel::ask(const Prompt& prompt, const Json& choices) {
    showChoices(prompt, choices);
    std::vector<DecodeRequest> requests;
    Json inputs{prompt.key()};
    for (const Run& run : prompt.runs) {
        const DecodeRequest& request = requests.emplace_back(requestFor(prompt, run, choices));
        inputs.push_back({request.given, request.draft.value_or(Run()).id, request.judge.value_or(Run()).id});
    }
    if (!replay_->hasLoaded(inputs) && settingText(choices.value("samples", Json(1))) == "1") samplesCard_->hide();
    replay_->load(
        inputs,
        [cache = prompt.cache, requests](const Progress& progress) {
            std::vector<Decoded> results;
            results.reserve(requests.size());
            for (const DecodeRequest& request : requests) results.emplace_back(*cache, request, progress);
            return results;
        },
        [this, requests](const std::vector<Decoded>& results) { present(requests, results); });
}

void GeneratePanel::present(const std::vector<DecodeRequest>& requests, const std::vector<Decoded>& results) {
    Table costs{{"Run", "Decoder", "Tokens", "Passes", "ms", "Perplexity", "As <unk>"}};
    Table samples{{"Run", "Text", "Draws", "In training"}};
    std::vector<ReplayCard::Line> lines;
    std::vector<int> colours;
    std::vector<int> sampleColours;
    std::vector<std::string> novelty;
    for (size_t i = 0; i < results.size(); ++i) {
        const Run& run = requests[i].run;
        const Decoded& each = results[i];
        const Perplexity judged = each.judged.value_or(Perplexity());
        lines.push_back({run.name + " · " + each.decoder, run.colour, each.made, each.copiedLength > 0});
        colours.push_back(run.colour);
        costs.rows.push_back({run.name, each.decoder, Cell::integer(each.made.tokens.size()),
                              Cell::integer(each.made.passes.size()), Cell::real(1e3 * each.seconds, 1),
                              Cell::real(judged.value(), 1), Cell::figure(formatPercent(judged.unknownRate()))});
        for (std::vector<Cell>& row : each.sampleTable().rows) {
            row.insert(row.begin(), run.name);
            samples.rows.push_back(std::move(row));
            sampleColours.push_back(run.colour);
        }
        if (const auto novel = each.novel()) novelty.push_back(fmt::format("{} of {}'s", *novel, run.name));
    }
    const std::optional<Run>& judge = requests.front().judge;
    if (!judge) {
        for (const char* name : {"Perplexity", "As <unk>"}) costs.eraseColumn(name);
    }
    costsCard_->setCaption(
        qString(judge ? fmt::format("Perplexity is under {} · repetitive text scores low too", judge->name)
                      : "Choose a judge to see the text's perplexity under a separate model"));
    costs_->setTable(costs, colours);
    samplesCard_->setCaption(qString(novelty.empty() ? "" : "Not in the training text: " + join(novelty, " · ")));
    samplesCard_->setVisible(!samples.rows.empty());
    samples_->setTable(samples, sampleColours);
    replay_->setLines(std::move(lines));
}

}  // namespace lexiscope
