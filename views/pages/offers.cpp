#include "views/pages/offers.h"

#include <QDialog>
#include <QFileDialog>
#include <QFileInfo>

#include "core/eval/word_query.h"
#include "core/formats/checkpoint.h"
#include "core/queries/compare/lengths.h"
#include "core/queries/layers/layers.h"
#include "core/runs/exchange.h"
#include "views/pages/bundle_actions.h"
#include "views/pages/checkpoint_dialog.h"
#include "views/pages/page.h"
#include "views/widgets/settings_form.h"

namespace lexiscope {
namespace {

void importAndOpen(Session& session, BackgroundAction& action, const std::string& source,
                   const Json& given = Json::object()) {
    action.start(
        [source, given](Workspace& workspace, const Progress& progress) {
            return importRun(workspace, source, {}, given, progress);
        },
        [&session](const Run& run) { Q_EMIT session.navigate(viewOfRun(run)); });
}

void askAndImportCheckpoint(Session& session, BackgroundAction& action, const QString& initial = {}) {
    CheckpointDialog dialog(&action, session.folder(), initial);
    if (dialog.exec() == QDialog::Accepted) importAndOpen(session, action, dialog.source());
}

}  // namespace

Offer vectorsOffer() {
    return {"Train word vectors",
            {.model = "skipgram", .sources = {{"train", "builtin:dictionary"}}},
            {"words", {}, exampleAnalogy}};
}

Offer countingOffer(const std::string& page) {
    return {"Count n-grams",
            {.model = "ngram", .sources = {{"train", "builtin:sentences"}}, .varied = {"order=1,2,3,4"}},
            {page, {}, page == "predict" ? "a small piece of" : ""}};
}

Offer lstmOffer() {
    return {"Train an LSTM",
            {.model = "lstm", .sources = {{"train", "builtin:sentences"}}},
            {"predict", {}, "a small piece of land that is used for growing flowers", {{"tab", "gates"}}}};
}

Offer gptOffer() {
    return {"Train a GPT", {.model = "gpt", .sources = {{"train", "builtin:sentences"}}}, {"attention"}};
}

Offer inductionOffer() {
    return {"Train an induction head",
            {.model = "gpt", .name = "repeats", .sources = {{"train", "builtin:repeats"}}, .preset = "induction"},
            {"inside", {}, {}, {{"tab", "heads"}}}};
}

Offer piecesOffer() {
    return {"Learn byte pairs",
            {.model = "ngram",
             .name = "byte pairs",
             .sources = {{"train", "builtin:sentences"}},
             .settings = {{"tokenizer", "bpe"}}},
            {"predict", {}, "an unbelievably interesting tokeniser", {{"tab", "pieces"}}}};
}

Offer bertOffer() {
    return {"Train a BERT",
            {.model = "bert", .sources = {{"train", "builtin:prose"}}},
            {"attention", {}, "And the king said unto his servants, Go ye into the city."}};
}

Offer wordingsOffer() {
    const std::map<std::string, std::string> sources{{"train", "builtin:wordings"}};
    return {
        "Train on two wordings",
        {.model = "bert", .name = "wordings, masked", .sources = sources, .preset = "spans"},
        {"predict", {}, "she said", {{"tab", "generate"}, {"decoder", "parallel"}, {"tokens", 4}, {"samples", 200}}},
        [sources](const Run&) {
            return std::vector<RunRequest>{{.model = "gpt",
                                            .name = "wordings, causal",
                                            .sources = sources,
                                            .preset = "lengths",
                                            .settings = {{"steps", 300}}}};
        },
        true};
}

Offer positionsOffer(const std::string& task) {
    return {qString("Train four GPTs to " + task), positionsRequest(task), {"compare", {}, {}, {{"tab", "lengths"}}}};
}

Offer elmoOffer() {
    return {"Train ELMo and three tasks",
            {.model = "elmo", .sources = {{"train", "builtin:sentences"}}},
            {"layers"},
            builtinProbes};
}

Offer ulmFitOffer() {
    return {"Pretrain an LSTM and tune it",
            {.model = "awd-lstm", .sources = {{"train", "builtin:sentences"}}},
            {"tasks"},
            [](const Run& base) {
                return std::vector<RunRequest>{{.model = "ulmfit",
                                                .sources = {{"train", "builtin:category"}},
                                                .settings = {{"examples", 5000}},
                                                .parents = {{"base", base.id}}}};
            }};
}

void acceptOffer(Session& session, BackgroundAction& action, const Offer& offer) {
    action.enqueue(
        offer.request, nullptr,
        [&session, &action, offer](std::vector<std::string> ids) {
            if (offer.sequel && !offer.showsSequel) ids.resize(1);
            ViewState view = offer.view;
            view.runs.insert(view.runs.end(), ids.begin(), ids.end());
            action.say("It is in the queue. Its results will open as soon as there are some.");
            session.navigateWhenReady(view, ids.front(), &action, [&action] { action.say({}); });
        },
        offer.sequel);
}

OfferRow::OfferRow(Session& session, const Offer& offer, QPushButton* leading) {
    auto* action = new BackgroundAction(session);
    QPushButton* train = makeButton(offer.label, leading != nullptr ? "" : "primary",
                                    [&session, action, offer] { acceptOffer(session, *action, offer); });
    setFocusProxy(train);
    QPushButton* file = makeButton("Import a model…", "link", [&session, action] { importModel(session, *action); });
    QPushButton* published =
        makeButton("Published models…", "link", [&session, action] { importPublished(session, *action); });
    QHBoxLayout* row = makeFlow({train, file, published, nullptr}, 14);
    if (leading != nullptr) row->insertWidget(0, leading);
    setLayout(makeColumn({row, action}, -1, {0, 12, 0, 12}));
}

void importModel(Session& session, BackgroundAction& action) {
    const QString path = QFileDialog::getOpenFileName(
        &action, "Import word2vec, GloVe, .vec or Projector vectors, an ARPA model, safetensors or ELMo's HDF5");
    if (path.isEmpty()) return;
    if (isBundle(path.toStdString())) return importBundlesAt(action, {path.toStdString()});
    if (looksLikeCheckpoint(path.toStdString())) return askAndImportCheckpoint(session, action, path);
    if (!takesImportSettings(path.toStdString())) return importAndOpen(session, action, path.toStdString());

    Json given = Json::object();
    QDialog dialog(&action);
    dialog.setWindowTitle("Import");
    auto* form = new SettingsForm([&](const std::string& name, const std::string& text) { given[name] = text; });
    form->setDeclaration(importDeclaration());
    form->setValues(given);
    QLabel* hint = makeLabel(
        "Vector files list frequent words first, so the first 100000 are often enough. 0 reads all.", "caption");
    layOutDialog(dialog, {makeLabel(QFileInfo(path).fileName(), "heading"), hint, form}, "Import");
    if (dialog.exec() == QDialog::Accepted) importAndOpen(session, action, path.toStdString(), given);
}

void importPublished(Session& session, BackgroundAction& action) {
    askAndImportCheckpoint(session, action);
}

Card* offerCard(Session& session, const QString& title, const QString& caption, const Offer& offer) {
    auto* card = new Card(title);
    card->setCaption(caption);
    card->addBelow(new OfferRow(session, offer));
    card->addBelow(new QWidget, 1);
    return card;
}

}  // namespace lexiscope
