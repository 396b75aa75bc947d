#pragma once

#include "views/pages/background_action.h"
#include "views/pages/train/model_chooser.h"
#include "views/widgets/card.h"
#include "views/widgets/settings_form.h"

namespace lexiscope {

/// The form for a new run, with an estimate of the run's cost.
class NewRunCard : public Card {
    Q_OBJECT

public:
    /// With `tuning`, the form offers only the models that fine-tune a base.
    explicit NewRunCard(Session& session, bool tuning = false);
    void showRequest(const RunRequest& request);
    /// Returns the request as shown, including any base that the form chose by default.
    const RunRequest& request() const { return request_; }

Q_SIGNALS:
    void edited(const RunRequest& request);
    void queued(const std::vector<std::string>& ids);
    /// The estimate is empty if the request cannot be planned.
    void estimated(const Estimate& estimate);

private:
    void change(const std::function<void(RunRequest&)>& edit);
    void showSources(const Family& family);
    void showBases(const Family& family);
    void estimate();
    /// Says on the button how long the run would wait.
    void showWait();

    Session& session_;
    RunRequest request_;
    std::string runs_;  ///< For a sweep, a phrase such as " 3 runs".
    Json estimated_;    ///< The inputs of the current estimate.
    std::shared_ptr<const RunPlan> plan_;
    Task planning_{nullptr, Task::Stale::Finish};
    SettingsForm* form_;
    ModelChooser* chooser_;
    std::map<std::string, QComboBox*> sources_;  ///< Keyed by role, such as "train".
    std::map<std::string, QComboBox*> bases_;
    QComboBox* preset_;
    QLineEdit* name_ = makeField("Name");
    QLineEdit* vary_ = makeField("Sweep", "such as seed=1,2,3");
    QLabel* estimate_ = makeLabel({}, "caption", Wrap::Yes);
    QLabel* warnings_ = makeLabel({}, "warning", Wrap::Yes);
    QPushButton* train_ = makeButton("Train", "primary");
    QPushButton* jobs_ = makeButton("Train on other machines", "link");
};

// These functions convert a request to the choices of the Train page, and back.
Json requestChoices(const RunRequest& request);
RunRequest requestFromChoices(const Json& choices);
/// Returns the shell command that trains the request.
std::string trainCommand(const Path& workspace, const RunRequest& request);

}  // namespace lexiscope
