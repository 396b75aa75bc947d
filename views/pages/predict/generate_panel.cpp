#include "views/pages/predict/generate_panel.h"

#include "core/api/forward_pass.h"
#include "views/pages/offers.h"
#include "views/pages/predict/alpha.h"
#include "views/widgets/fitting_scroll_area.h"

namespace lexiscope {
namespace {

bool predictsText(const Run& run) {
    return hasCapability(run, CausalLm::capability) && run.status == Status::Finished;
}

bool hasPrecisions(const Run& run) {
    return hasCapability(run, Patchable::capability);
}

/// Returns the settings that at least one of the decoders uses.
Declaration settingsFor(const std::set<std::string>& decoders, bool withPrecision) {
    std::vector<std::string> names{"tokens"};
    if (decoders.contains("mask-predict")) names.emplace_back("passes");
    if (decoders.contains("blockwise")) names.emplace_back("block");
    if (decoders.size() > decoders.count("greedy") + decoders.count("blockwise"))
        names.insert(names.end(), {"samples", "temperature", "top-k", "top-p", "seed"});
    return only(generationDeclaration(), names) + (withPrecision ? Declaration{precisionOption()} : Declaration());
}

}  // namespace

GeneratePanel::GeneratePanel(Session& session) : session_(session) {
    judge_->setToolTip("The separate model that measures the generated text's perplexity");
    decoder_->setToolTip(plainTip(qString(generationDeclaration().front().help)));
    form_->addFixedRow("Decoder", decoder_);
    form_->addFixedRow("Draft model", draft_);
    form_->addFixedRow("Judge", judge_);
    auto* action = new BackgroundAction(session);
    auto* settings = new Card("Decoding");
    settings->addBelow(new FittingScrollArea(form_), 1);
    settings->addBelow(makeButton("Draw again", "primary", [this] {
        Q_EMIT chosen({{"seed", std::to_string(seed_ + 1)}});
    }));
    QPushButton* wordings = makeButton(wordingsOffer().label, "link",
                                       [&session, action] { acceptOffer(session, *action, wordingsOffer()); });
    wordings->setToolTip(
        "A tiny masked model and a causal one, to see parallel decoding mix two ways of saying one thing");
    settings->addBelow(wordings);
    settings->addBelow(action);
    replay_->lead({costsCard_, samplesCard_});
    setLayout(sharedRow(
        {settings, wrapLayout(makeColumn({{sharedRow({replay_, samplesCard_}, {3, 5}), 5}, {costsCard_, 3}}))},
        {2, 5}));
}

std::optional<Run> GeneratePanel::judgeFor(const Inquiry& inquiry) const {
    if (inquiry.choices.contains("judge")) {
        const Run* named = session_.run(inquiry.choice("judge"));
        return named != nullptr ? std::optional(*named) : std::nullopt;
    }
    for (const Run& run : session_.runs()) {
        const bool separate = std::ranges::count(inquiry.runs, run.id, &Run::id) == 0;
        if (separate && predictsText(run) && run.hasData() && run.corpora == inquiry.runs.front().corpora) return run;
    }
    return std::nullopt;
}

CardRequest GeneratePanel::requestFor(const Inquiry& inquiry, const Run& run) const {
    const std::string decoder = suitableDecoder(run, inquiry.choice("decoder", "sample"));
    CardRequest request =
        requestWithAlpha(inquiry, run, declaredAmong(settingsFor({decoder}, hasPrecisions(run)), inquiry.choices));
    request.given["decoder"] = decoder;
    if (const std::optional<Run> judge = judgeFor(inquiry)) request.given["judge"] = shortId(*judge);
    if (const Run* draft = session_.run(inquiry.choice("draft")); draft != nullptr && decoder == "blockwise")
        request.given["draft"] = shortId(*draft);
    return request;
}

void GeneratePanel::showChoices(const Inquiry& inquiry) {
    const Json& choices = inquiry.choices;
    std::set<std::string> decoders;
    for (const Run& run : inquiry.runs)
        decoders.insert(suitableDecoder(run, valueOr<std::string>(choices, "decoder", "sample")));
    const bool withPrecision = std::ranges::any_of(inquiry.runs, hasPrecisions);
    const Declaration& shown =
        forms_.try_emplace({decoders, withPrecision}, settingsFor(decoders, withPrecision)).first->second;
    form_->setDeclaration(shown);
    Json values = usualDecoding(inquiry.runs.front());
    values.update(declaredAmong(shown, choices));
    form_->setValues(values);
    seed_ = parseNumber<int64_t>(settingText(choices.value("seed", Json(1)))).value_or(0);

    std::vector<Option> options;
    for (const std::string& name : generationDeclaration().front().choices) options.push_back({name, qString(name)});
    showOptions(decoder_, options, valueOr(choices, "decoder", suitableDecoder(inquiry.runs.front(), "sample")));
    options = {{"", "None"}};
    for (const Run& run : session_.runs()) {
        if (predictsText(run)) options.push_back({run.id, qString(run.name)});
    }
    showOptions(judge_, options, judgeFor(inquiry).value_or(Run()).id);
    options.front().label = "Text so far";
    showOptions(draft_, options, valueOr<std::string>(choices, "draft", ""));
    form_->relabel(draft_, decoders.contains("blockwise") ? "Draft model" : "");
}

void GeneratePanel::ask(const Inquiry& inquiry) {
    showChoices(inquiry);
    std::vector<CardRequest> requests;
    requests.reserve(inquiry.runs.size());
    for (const Run& run : inquiry.runs) requests.push_back(requestFor(inquiry, run));
    if (settingText(inquiry.choice("samples", Json(1))) == "1") samplesCard_->hide();
    replay_->askEach<Decoded>(requests,
                              [this, judge = judgeFor(inquiry)](const auto& attempts) { present(attempts, judge); });
}

void GeneratePanel::present(const std::vector<Attempt<Decoded>>& attempts, const std::optional<Run>& judge) {
    Table costs{{"Run", "Decoder", "Tokens", "Passes", "ms", "Perplexity", "As <unk>"}};
    Table samples{{"Run", "Text", "Draws", "In training"}};
    std::vector<ReplayCard::Line> lines;
    std::vector<int> colours;
    std::vector<int> sampleColours;
    std::vector<std::string> novelty;
    for (const auto& [run, found, failure, unknown] : attempts) {
        if (!found) return replay_->showMessage(qString(failure), "error");
        const Decoded& each = *found;
        const Perplexity judged = each.judged.value_or(Perplexity());
        lines.push_back({run.name + " · " + each.decoder, run.colour, each.made, each.copiedLength > 0});
        colours.push_back(run.colour);
        costs.rows.push_back({run.name, each.decoder + (each.precision == "float32" ? "" : ", " + each.precision),
                              Cell::integer(each.made.tokens.size()), Cell::integer(each.made.passes.size()),
                              Cell::real(1e3 * each.seconds, 1), Cell::real(judged.value(), 1),
                              Cell::figure(formatPercent(judged.unknownRate()))});
        samples.append(run.name, each.sampleTable());
        sampleColours.resize(samples.rows.size(), run.colour);
        if (const auto novel = each.novel()) novelty.push_back(fmt::format("{} of {}'s", *novel, run.name));
    }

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
