package ginkgosuite

import (
	"context"
	"os"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2" //nolint:revive // as kubebuilder writes it
	. "github.com/onsi/gomega"    //nolint:revive // as kubebuilder writes it
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func TestControllers(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Controller Suite")
}

var scenario = simtest.Scenario{
	Scheme:  scheme.Scheme,
	CRDs:    []string{"testdata/crd.yaml"},
	APIOnly: true,
	Setup: func(mgr ctrl.Manager) error {
		return (&GreetingReconciler{Client: mgr.GetClient()}).SetupWithManager(mgr)
	},
}

var _ = Describe("The Greeting controller", func() {
	It("writes the text to a ConfigMap", func() {
		simtest.Test(GinkgoTB(), scenario, func(ctx context.Context, k8sClient client.Client) {
			By("creating a Greeting")
			Expect(k8sClient.Create(ctx, greeting("hello"))).To(Succeed())
			DeferCleanup(k8sClient.Delete, ctx, greeting("hello"))

			Eventually(func(g Gomega) {
				var configMap corev1.ConfigMap
				g.Expect(k8sClient.Get(ctx, key, &configMap)).To(Succeed())
				g.Expect(configMap.Data).To(HaveKeyWithValue("text", "hello"))
			}, time.Minute, time.Second).Should(Succeed())
		})
	})

	It("cannot change the text", func() {
		simtest.Test(GinkgoTB(), scenario, func(ctx context.Context, k8sClient client.Client) {
			Expect(k8sClient.Create(ctx, greeting("hello"))).To(Succeed())
			Expect(k8sClient.Patch(ctx, greeting("bye"), client.MergeFrom(greeting("hello")))).To(MatchError(ContainSubstring("the text cannot be changed")))
		})
	})

	It("leaves the ConfigMap to the garbage collector (not to itself)", func() {
		simtest.Test(GinkgoTB(), scenario, func(ctx context.Context, k8sClient client.Client) {
			get := func() error { return k8sClient.Get(ctx, key, new(corev1.ConfigMap)) }
			Expect(k8sClient.Create(ctx, greeting("hello"))).To(Succeed())
			Eventually(get).WithContext(ctx).Should(Succeed())
			Consistently(get, 10*time.Minute, time.Second).Should(Succeed())
			if os.Getenv(failVariable) == "" {
				Expect(k8sClient.Delete(ctx, greeting("hello"))).To(Succeed())
			}
			Eventually(get).Should(Satisfy(apierrors.IsNotFound))
		})
	})
})
