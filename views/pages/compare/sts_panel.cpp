#include "views/pages/compare/sts_panel.h"

#include "core/runs/downloads.h"
#include "views/pages/page.h"

namespace lexiscope {
namespace {

/// Lists the workspace's tables that have a second text, with `current` among them.
std::vector<Option> pairSetOptions(const Session& session, const std::string& current) {
    std::vector<Option> options = taskOptions(session, current);
    std::erase_if(options, [&](const Option& option) {
        return option.value != current &&
               valueOr<std::string>(defaultsOfSource(session, option.value), "second-column", "").empty();
    });
    for (Option& option : options) {
        if (option.label.startsWith('/')) option.label = option.label.section('/', -1);
    }
    return options;
}

}  // namespace

StsPanel::StsPanel(Session& session) : session_(session), action_(new BackgroundAction(session)) {
    for (QComboBox* combo : {set_, idf_}) combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    pairs_->wrapRows();
    plot_->setMinimumSize(120, 80);
    scoresCard_->lead({plotCard_, pairsCard_});
    QPushButton* open =
        makeFileButton("Open a file…", "link", "Open a table of two sentences and a score", setterOf("sts-set"));
    setLayout(makeColumn({makeFlow({set_, sample_, idf_, open, download_, nullptr}),
                          action_,
                          {scoresCard_, 5},
                          {sharedRow({plotCard_, pairsCard_}, {2, 3}), 6}},
                         10));
    connect(scores_, &TableFigure::picked, this, [this](int row) { Q_EMIT chosen({{"sts-method", row}}); });
    connect(pairs_, &TableFigure::picked, this, [this](int row) { markPair(order_.at(row)); });
    connect(plot_, &ScatterPlot::picked, this, &StsPanel::markPair);
}

void StsPanel::download() {
    const Download& benchmark = downloadNamed("stsb");
    if (!confirm(this, "Download the STS Benchmark?",
                 qString(fmt::format("It is {}, by {}. Licence: {}.", formatBytes(benchmark.bytes()), benchmark.credit,
                                     benchmark.licence)),
                 "Download"))
        return;
    action_->start([&benchmark](Workspace& workspace,
                                const Progress& progress) { return installDownload(workspace, benchmark, progress); },
                   // The parts are for training, validation and test. The test part is kept for a final score.
                   [this](const Words& parts) {
                       Q_EMIT chosen({{"sts-set", parts.at(1)}, {"sts-idf", parts.at(0)}});
                   });
}

void StsPanel::ask(const Inquiry& inquiry) {
    const std::string source = inquiry.choice("sts-set");
    const std::string idf = inquiry.choice("sts-idf");
    std::vector<Option> sets = pairSetOptions(session_, source);
    sets.insert(sets.begin(), {"", qString(builtinScoredPairs().title)});
    showOptions(set_, sets, source);
    sets = pairSetOptions(session_, idf);
    for (Option& option : sets) option.label.prepend("IDF from ");
    sets.insert(sets.begin(), {"", "IDF from the scored pairs"});
    showOptions(idf_, sets, idf);
    idf_->setVisible(sets.size() > 1);
    // A whole benchmark is slow for a large model, so the card starts with a part.
    const size_t sample = source.empty() ? 0 : inquiry.count("sts-sample", 300);
    showNumbers(sample_, {0, 300, 1000}, sample, "At most %1 pairs", "All pairs");
    sample_->setVisible(!source.empty());
    download_->setVisible(std::ranges::count(session_.corpora(), "stsb-valid", &StoredCorpus::name) == 0);
    scoresCard_->ask<TextualSimilarity>(
        inquiry.requestAbout(inquiry.runs, {}, {{"set", source}, {"idf", idf}, {"sample", sample}}),
        [this, inquiry](const Answer<TextualSimilarity>& found) { present(found, inquiry); },
        inquiry.count("sts-method", 0));
}

void StsPanel::present(const Answer<TextualSimilarity>& found, const Inquiry& inquiry) {
    const size_t row = inquiry.count("sts-method", 0, 0, found->methods.size() - 1);
    std::vector<int> colours(found->methods.size());
    std::ranges::transform(found->methods, colours.begin(), &TextualSimilarity::Method::colour);
    scores_->setTable(found->table(), colours);
    scores_->setCurrentRow(static_cast<int>(row));
    scoresCard_->setCaption(qString("How well cosines follow the scores. " + found->caption()));
    const bool credits = found->warnings.empty() && inquiry.choice("sts-set").empty();
    scoresCard_->setNote(qString(credits ? builtinScoredPairs().credit : join(found->warnings, " ")),
                         credits ? "caption" : "warning");

    const TextualSimilarity::Method& method = found->methods[row];
    order_ = found->byDisagreement(method);
    Table listed = found->tableOfPairs(method, order_);
    pairs_->setTable(listed);
    pairsCard_->setCaption(qString(method.name + " · the pairs whose two ranks differ most come first"));
    cloud_ = {.colour = method.colour, .axes = {{"score", "cosine"}}, .labelsMarksOnly = true};
    for (size_t pair = 0; pair < found->scores.size(); ++pair)
        cloud_.points.emplace_back(found->scores[pair], method.cosines[pair]);
    cloud_.label = [found, row](size_t pair) { return QString::number(found->methods[row].cosines[pair], 'f', 2); };
    cloud_.colours.assign(cloud_.points.size(), method.colour);
    cloud_.home = cloud_.bounds();
    plot_->setData(cloud_, false);
    plot_->table = [listed = std::move(listed)] { return listed; };
    plotCard_->setCaption(qString(method.name + " · each dot is a pair"));
    markPair(order_.front());
}

void StsPanel::markPair(size_t pair) {
    cloud_.marks = {{pair, true}};
    plot_->setData(cloud_, true);
    pairs_->setCurrentRow(static_cast<int>(std::ranges::find(order_, pair) - order_.begin()));
}

}  // namespace lexiscope
