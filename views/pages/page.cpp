#include "views/pages/page.h"

#include "core/api/attention.h"
#include "core/api/causal_lm.h"
#include "core/api/labeller.h"
#include "core/api/latent_lm.h"
#include "core/runs/run_report.h"
#include "core/runs/sources.h"
#include "core/text/builtin.h"
#include "views/widgets/card.h"

namespace lexiscope {

Page::Page(Session& session, std::string name, QString title, QString question)
    : session_(session), view_{std::move(name)}, title_(std::move(title)), question_(std::move(question)) {
    setObjectName("plain");
    setAccessibleName(title_);
    connect(&session, &Session::changed, this, &Page::sync);
    typingPause_.setSingleShot(true);
}

ViewState Page::view() const {
    ViewState current = view_;
    current.runs.clear();
    for (const Run& run : shownRuns()) current.runs.push_back(run.id);
    return current;
}

void Page::open(ViewState view) {
    for (std::string& reference : view.runs) {
        const auto named = std::ranges::find(session_.runs(), reference, &Run::name);
        if (named != session_.runs().end()) reference = named->id;
        if (session_.run(reference) == nullptr)
            Q_EMIT session_.notice("This view uses a run that is not in the workspace.");
    }
    edit([&](ViewState& state) { state = std::move(view); });
}

void Page::edit(const std::function<void(ViewState&)>& change) {
    if (typingPause_.isActive()) view_.text = textField_->text().toStdString();
    typingPause_.stop();
    change(view_);
    if (textField_ != nullptr && textField_->text() != qString(view_.text)) textField_->setText(qString(view_.text));
    for (const auto& [key, chips] : chips_) chips->setCurrent(choice<std::string>(key, ""));
    for (const auto& [key, button] : toggles_) button->setChecked(choice(key, false));
    for (const auto& [key, field] : fields_) {
        if (const QString text = qString(choice<std::string>(key, "")); field->text() != text) field->setText(text);
    }
    sync();
    Q_EMIT viewChanged();
}

void Page::choose(const std::string& key, const Json& value) {
    edit([&](ViewState& state) { state.choices[key] = value; });
}

void Page::patch(const Json& changes) {
    edit([&](ViewState& state) { state.choices.merge_patch(changes); });
}

void Page::sync() {
    if (isOnShow()) refresh();
}

void Page::showEvent(QShowEvent* /*event*/) {
    refresh();
}

std::vector<Run> Page::fittingRuns() const {
    std::vector<Run> runs;
    std::ranges::copy_if(session_.runs(), std::back_inserter(runs), [this](const Run& run) { return fits(run); });
    return runs;
}

std::vector<Run> Page::shownRuns() const {
    std::vector<Run> runs;
    for (const std::string& id : view_.runs) {
        if (const Run* run = session_.run(id); run != nullptr && fits(*run)) runs.push_back(*run);
    }
    session_.distinguish(runs);
    return runs;
}

std::string Page::caveat() const {
    for (const Run& run : shownRuns()) {
        if (!run.isActive() && !unfinishedNote(run).empty()) return unfinishedNote(run);
    }
    return {};
}

std::vector<std::string> Page::commands() const {
    std::vector<std::string> lines;
    for (const QWidget* child : findChildren<QWidget*>()) {
        const auto* card = dynamic_cast<const Card*>(child);
        if (card == nullptr || !card->isVisibleTo(this)) continue;
        std::ranges::copy_if(card->commands(), std::back_inserter(lines),
                             [&](const std::string& line) { return std::ranges::count(lines, line) == 0; });
    }
    return lines;
}

void Page::pickRun(const std::string& id) {
    if (const Run* run = session_.run(id)) Q_EMIT session_.navigate(viewOfRun(*run));
}

void Page::showOnly(const std::vector<std::string>& ids) {
    if (!showsSeveralRuns()) return pickRun(ids.at(0));
    edit([&](ViewState& view) { view.runs = ids; });
}

std::vector<Run> Page::chosenOrNewest() const {
    std::vector<Run> runs = Page::shownRuns();
    if (!runs.empty()) return runs;
    return oneFittingRun([](const Run& run) { return run.status == Status::Finished; });
}

Offer Page::besideShownRuns(Offer offered) const {
    offered.view = view();
    return offered;
}

std::vector<Run> Page::oneFittingRun(const std::function<bool(const Run&)>& preferred) const {
    std::vector<Run> runs = fittingRuns();
    std::ranges::stable_partition(runs, preferred);
    runs.resize(std::min<size_t>(1, runs.size()));
    return runs;
}

void Page::toggleRun(const std::string& id) {
    edit([&, runs = view().runs](ViewState& view) {
        view.runs = runs;
        if (std::erase(view.runs, id) == 0 || view.runs.empty()) view.runs.push_back(id);
    });
}

Chips* Page::chipsFor(const std::string& key, const QString& label, std::vector<Option> options) {
    auto* chips = new Chips(label, std::move(options), [this, key](const std::string& value) { choose(key, value); });
    chips_.emplace_back(key, chips);
    return chips;
}

QPushButton* Page::toggleFor(const std::string& key, const QString& label, const QString& help) {
    QPushButton* button = makeButton(label, "chip", [this, key] { choose(key, !choice(key, false)); });
    button->setCheckable(true);
    button->setToolTip(help);
    return toggles_.emplace_back(key, button).second;
}

QLineEdit* Page::fieldFor(const std::string& key, const QString& label, const QString& placeholder, const char* role) {
    QLineEdit* field = makeField(label, placeholder, role);
    connect(field, &QLineEdit::textEdited, this, [this, key](const QString& text) { choose(key, text.toStdString()); });
    return fields_.emplace_back(key, field).second;
}

QLineEdit* Page::fieldForText(const QString& label, const QString& placeholder, const char* role, int pause) {
    typingPause_.setInterval(pause);
    textField_ = makeField(label, placeholder, role);
    setFocusProxy(textField_);
    const auto commit = [this] { edit([this](ViewState& state) { state.text = textField_->text().toStdString(); }); };
    connect(textField_, &QLineEdit::textEdited, &typingPause_, qOverload<>(&QTimer::start));
    connect(textField_, &QLineEdit::returnPressed, this, commit);
    connect(&typingPause_, &QTimer::timeout, this, commit);
    return textField_;
}

std::string homePageOf(const Run& run) {
    if (hasCapability(run, Labeller::capability) && !readsFrozenBase(run)) return "tasks";
    const bool causal = hasCapability(run, CausalLm::capability);
    if (hasCapability(run, Attention::capability) && (!causal || run.corpora.empty())) return "attention";
    if (causal || hasCapability(run, LatentLm::capability)) return "predict";
    return hasCapability(run, Contextual::capability) || hasCapability(run, Labeller::capability) ? "layers" : "words";
}

ViewState viewOfRun(const Run& run) {
    if (run.status != Status::Finished && !tunesBase(run)) return {"train", {run.id}};
    return {homePageOf(run),
            {run.id},
            {},
            hasCapability(run, LatentLm::capability) ? Json{{"tab", "generate"}} : Json::object()};
}

namespace {

std::vector<Option> sourceOptions(const Session& session, const std::string& current, bool tasks) {
    std::vector<Option> options;
    for (const Builtin& builtin : tasks ? builtinTasks() : builtinCorpora())
        options.push_back({builtin.source, qString(builtin.title + " (built in)")});
    for (const StoredCorpus& corpus : session.corpora()) {
        // A run keeps its own copy of a built-in corpus, which need not be offered twice.
        if (corpus.source.starts_with(builtinPrefix) || corpus.textDefaults.contains("format") != tasks) continue;
        options.push_back(
            {storedSource(corpus.id), qString(fmt::format("{} ({})", corpus.name, formatBytes(corpus.bytes)))});
    }
    if (!current.empty() && std::ranges::count(options, current, &Option::value) == 0)
        options.push_back({current, qString(current)});
    return options;
}

}  // namespace

std::vector<Option> corpusOptions(const Session& session, const std::string& current) {
    return sourceOptions(session, current, false);
}

std::vector<Option> taskOptions(const Session& session, const std::string& current) {
    return sourceOptions(session, current, true);
}

std::vector<Option> wordTaskOptions(const Session& session) {
    std::vector<Option> options = taskOptions(session, {});
    std::erase_if(options, [&](const Option& option) {
        const std::string format = defaultsOfSource(session, option.value).value("format", "");
        const Builtin* builtin = findBuiltinCorpus(option.value);
        return (!format.starts_with("conll") && format != "xml") || (builtin != nullptr && builtin->valid.empty());
    });
    return options;
}

Json defaultsOfSource(const Session& session, const std::string& source) {
    if (const Builtin* builtin = findBuiltinCorpus(source)) return builtin->textDefaults;
    const auto stored =
        std::ranges::find(session.corpora(), source, [](const StoredCorpus& each) { return storedSource(each.id); });
    return stored != session.corpora().end() ? stored->textDefaults : Json::object();
}

std::string listedSource(const Session& session, const std::string& corpusId) {
    const auto corpus = std::ranges::find(session.corpora(), corpusId, &StoredCorpus::id);
    return corpus != session.corpora().end() && corpus->source.starts_with(builtinPrefix) ? corpus->source
                                                                                          : storedSource(corpusId);
}

}  // namespace lexiscope
